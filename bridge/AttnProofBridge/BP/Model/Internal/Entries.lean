import AttnProof.BP.Proofs.Embedding
import AttnProofBridge.BP.Shared.SkipList

/-! # Looking up an entry of a network -/
namespace AttnProof.Check.Internal.Wiring
open BP

def entryTables (graph : FactorGraph Rat) : SkipList (SkipList Rat) :=
  .ofList (graph.factors.map (.ofList ·.entries))

def entryIn (tables : SkipList (SkipList Rat)) (f i : Nat) : Rat :=
  ((tables.get? f).bind (·.get? i)).getD 0

variable {R : Type} [OrderedField R] {graph : FactorGraph Rat}

theorem entryIn_entryTables (f i : Nat) :
    entryIn (entryTables graph) f i = (graph.factors.getD f ⟨[], []⟩).entries.getD i 0 := by
  cases found : graph.factors[f]? <;> simp [entryIn, entryTables, found]

theorem embed_entry (f i : Nat) :
    ((graph.embed : FactorGraph R).factors.getD f ⟨[], []⟩).entries.getD i 0 =
      ofRat ((graph.factors.getD f ⟨[], []⟩).entries.getD i 0) := by
  simp only [FactorGraph.embed, List.getD_eq_getElem?_getD, List.getElem?_map]
  cases graph.factors[f]? with
  | none => exact ofRat_zero.symm
  | some factor => cases found : factor.entries[i]? <;> simp [found, ofRat_zero]

end AttnProof.Check.Internal.Wiring
