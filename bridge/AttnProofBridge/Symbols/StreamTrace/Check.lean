import AttnProof.Symbols.Spec.Model

/-!
# Certificates of a forward pass of the symbol-invariant transformer

They cover the three steps that see the symbols: embedding, fusion and output. All three are
rational, so the check is the definitions themselves, evaluated exactly.
-/
namespace AttnProof.Check
open Symbols

/-- The streams that went into an aggregated attention, and the view that was made of them. -/
structure Fusion (d : Nat) where
  side : Side
  apart : List (Sequence Rat d)
  fused : Sequence Rat d

/-- Ids from `fixedTokens` up are symbols. Each list of sequences is in the order of `streams`. -/
structure StreamTrace where
  d : Nat
  tolerance : Rat
  fixedTokens : Nat
  /-- The fixed tokens, then ACTUAL, then PLACEHOLDER. -/
  rows : Sequence Rat d
  ids : Side → List Nat
  streams : List Nat
  /-- The rows of the table, before they are scaled and the positions are added. -/
  embedded : Side → List (Sequence Rat d)
  fusions : List (Fusion d)
  directions : List (Sequence Rat d)
  scale : Rat
  logits : List (List (Option Rat))

namespace StreamTrace
variable (trace : StreamTrace)

def token (id : Nat) : Token Nat Nat := if id < trace.fixedTokens then .fixed id else .symbol id

def tokens (side : Side) : List (Token Nat Nat) := (trace.ids side).map trace.token

def table : Table Rat Nat trace.d where
  fixed := trace.rows.vector
  actual := trace.rows.vector trace.fixedTokens
  placeholder := trace.rows.vector (trace.fixedTokens + 1)

def byName (sequences : List (Sequence Rat trace.d)) : Streams Rat Nat trace.d :=
  fun stream => sequences.getD ((streamsOf trace.streams).idxOf stream) []

def embedding (side : Side) (stream : Option Nat) : Sequence Rat trace.d :=
  (trace.tokens side).map (trace.table.row stream)

def fusion (stated : Fusion trace.d) : Sequence Rat trace.d :=
  fuse trace.streams (trace.tokens .source) (trace.tokens stated.side) (trace.byName stated.apart)

def logit (position id : Nat) : Option Rat :=
  trace.table.logit trace.scale trace.streams (trace.tokens .source)
    (fun stream => (trace.byName trace.directions stream).vector position) (trace.token id)

/-- There is a sequence for each stream, with a vector for each token of that side. -/
abbrev Fits (side : Side) (sequences : List (Sequence Rat trace.d)) : Prop :=
  sequences.map List.length =
    List.replicate (streamsOf trace.streams).length (trace.ids side).length

abbrev Near (stated exact : Sequence Rat trace.d) : Prop :=
  stated.length = exact.length ∧
    ∀ pair ∈ stated.zip exact, ∀ c, abs (pair.1 c - pair.2 c) ≤ trace.tolerance

def nearLogit : (stated exact : Option Rat) → Bool
  | some stated, some exact => abs (stated - exact) ≤ trace.tolerance
  | none, none => true
  | _, _ => false

abbrev EmbeddingIsRight (side : Side) : Prop :=
  trace.Fits side (trace.embedded side) ∧ ∀ stream ∈ streamsOf trace.streams,
    trace.Near (trace.byName (trace.embedded side) stream) (trace.embedding side stream)

abbrev FusionIsRight (stated : Fusion trace.d) : Prop :=
  trace.Fits stated.side stated.apart ∧ trace.Near stated.fused (trace.fusion stated)

/-- The logits reach every fixed token and every symbol that was given, and each is right. -/
abbrev RowIsRight (position : Nat) (row : List (Option Rat)) : Prop :=
  trace.fixedTokens ≤ row.length ∧
    (∀ id ∈ trace.ids .source ++ trace.ids .target, id < row.length) ∧
    ∀ entry ∈ row.zipIdx, trace.nearLogit entry.1 (trace.logit position entry.2)

abbrev OutputIsRight : Prop :=
  trace.Fits .target trace.directions ∧ trace.logits.length = (trace.ids .target).length ∧
    ∀ row ∈ trace.logits.zipIdx, trace.RowIsRight row.2 row.1

/-- The streams are the source's symbols, and the embedding, each fusion and the logits are within
the tolerance of what the theorems' definitions make of their stated inputs. -/
def Valid : Prop :=
  trace.rows.length = trace.fixedTokens + 2 ∧
  trace.streams.Perm (symbolsOf (trace.tokens .source)) ∧
  trace.EmbeddingIsRight .source ∧ trace.EmbeddingIsRight .target ∧
  (∀ stated ∈ trace.fusions, trace.FusionIsRight stated) ∧ trace.OutputIsRight

def check : Bool :=
  trace.rows.length = trace.fixedTokens + 2 &&
  trace.streams.Perm (symbolsOf (trace.tokens .source)) &&
  trace.EmbeddingIsRight .source && trace.EmbeddingIsRight .target &&
  trace.fusions.all (trace.FusionIsRight ·) && trace.OutputIsRight

/-- A forward pass that the checker accepts embeds, fuses and scores as the theorems assume. -/
theorem check_sound {trace : StreamTrace} : trace.check = true → trace.Valid := by
  simp only [check, Valid, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true, and_assoc]
  exact id

end StreamTrace

def arrayVec (d : Nat) (entries : Array Rat) : Vec Rat d := fun c => entries.getD c 0

def sequenceOf (d : Nat) (rows : List (List Rat)) : Sequence Rat d :=
  (rows.map List.toArray).map (arrayVec d)

def bySide {α : Type} (source target : α) : Side → α
  | .source => source
  | .target => target

end AttnProof.Check
