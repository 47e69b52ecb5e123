import AttnProof.Symbols.Proofs.Renaming
import AttnProof.Symbols.Spec.Model

/-! # At every stage, the stream of a renamed symbol holds what the original's stream held -/
namespace AttnProof.Symbols

variable {R Fixed Name Other : Type} {d : Nat} {f : Name → Other} {names : List Name}
  {others : List Other}

def Follows {α : Type} (f : Name → Other) (x : Option Name → α) (y : Option Other → α) : Prop :=
  ∀ stream, y (stream.map f) = x stream

theorem streamsOf_perm (perm : others.Perm (names.map f)) :
    (streamsOf others).Perm ((streamsOf names).map (Option.map f)) := by
  have empty : others = [] ↔ names = [] := by
    simp only [← List.length_eq_zero_iff, perm.length_eq, List.length_map]
  simp only [streamsOf, empty]
  split
  · exact .refl _
  · simpa [Function.comp_def] using perm.map some

theorem Sublayer.run_follows (sublayer : Sublayer R d) {fusion : Streams R Name d → Sequence R d}
    {renamed : Streams R Other d → Sequence R d} {x read : Streams R Name d}
    {y read' : Streams R Other d} (fused : ∀ x y, Follows f x y → renamed y = fusion x)
    (own : Follows f x y) (reads : Follows f read read') :
    Follows f (sublayer.run fusion x read) (sublayer.run renamed y read') := fun stream => by
  simp only [Sublayer.run, own stream, reads stream]
  rw [fused (fun other => sublayer.prepare (read other)) _ fun other => congrArg _ (reads other)]

variable [OrderedField R]

theorem mean_follows {streams : List (Option Name)} {renamed : List (Option Other)}
    {x : Option Name → R} {y : Option Other → R} (perm : renamed.Perm (streams.map (Option.map f)))
    (follows : Follows f x y) : mean renamed y = mean streams x := by
  rw [mean, mean, sum_perm perm, perm.length_eq, List.length_map, sum_map, funext follows]

variable [DecidableEq Name] [DecidableEq Other] (injective : f.Injective)
include injective

theorem Model.embed_follows (model : Model R Fixed d) (side : Side)
    (tokens : List (Token Fixed Name)) :
    Follows f (model.embed side tokens) (model.embed side (rename f tokens)) := fun stream => by
  have row (token : Token Fixed Name) :
      model.table.row (stream.map f) (token.rename f) = model.table.row stream token := by
    cases token <;> simp [Table.row, Token.rename, injective.eq_iff]
  simp only [Model.embed, erase_rename]
  simp only [rename, mapIdx_map, row]

variable (perm : others.Perm (names.map f))
include perm

theorem fuse_follows (source tokens : List (Token Fixed Name)) (x : Streams R Name d)
    (y : Streams R Other d) (follows : Follows f x y) :
    fuse others (rename f source) (rename f tokens) y = fuse names source tokens x := by
  have present := (streamsOf_perm perm).filter (·.all (· ∈ symbolsOf (rename f source)))
  conv at present => rhs; simp only [List.filter_map, Function.comp_def, Option.all_map,
    symbolsOf_rename injective, mem_map_injective injective]
  have shared (i : Nat) (c : Fin d) := mean_follows (x := fun stream => (x stream).vector i c)
    (y := fun stream => (y stream).vector i c) present fun stream => by simp only [follows stream]
  simp only [fuse, shared]
  simp only [rename, mapIdx_map, name?_rename, follows _, Option.any_map, perm.mem_iff,
    mem_map_injective injective]

variable (model : Model R Fixed d) (source target : List (Token Fixed Name))

theorem Model.encode_follows :
    Follows f (model.encode names source) (model.encode others (rename f source)) :=
  List.foldl_rel (model.embed_follows injective _ _) fun sublayer _ _ _ follows =>
    sublayer.run_follows (fuse_follows injective perm source source) follows follows

theorem Model.decode_follows : Follows f (model.decode names source target)
    (model.decode others (rename f source) (rename f target)) := by
  refine List.foldl_rel (model.embed_follows injective _ _) ?_
  rintro ⟨_ | _, sublayer⟩ _ _ _ follows
  · exact sublayer.run_follows (fuse_follows injective perm source source) follows
      (model.encode_follows injective perm source)
  · exact sublayer.run_follows (fuse_follows injective perm source target) follows follows

theorem Model.logit_rename (position : Nat) (token : Token Fixed Name) :
    model.logit others (rename f source) (rename f target) position (token.rename f) =
      model.logit names source target position token := by
  have follows := model.decode_follows injective perm source target
  cases token with
  | fixed token =>
    exact congrArg (some <| model.outputScale * ·)
      (mean_follows (streamsOf_perm perm) fun stream => by simp only [follows stream])
  | symbol name =>
    simp only [Model.logit, Table.logit, Token.rename, perm.mem_iff, symbolsOf_rename injective,
      mem_map_injective injective, ← follows (some name), Option.map_some]

end AttnProof.Symbols
