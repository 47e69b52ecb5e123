import AttnProof.Symbols.Proofs.Invariance

/-! # Renaming the symbols renames the logits, for every model -/
namespace AttnProof.Symbols

variable {R Fixed Name Other : Type} [OrderedField R] [DecidableEq Name] [DecidableEq Other]
  {d : Nat} (model : Model R Fixed d) (source target : List (Token Fixed Name)) (position : Nat)

/-- `symbols.invariant` (Theorem 4.1).

Rename the source, the target and the streams one to one, and put the streams in any order: each
renamed token has the logit that the original had. -/
theorem logits_follow_renaming {f : Name → Other} (injective : f.Injective) {names : List Name}
    {others : List Other} (reordered : others.Perm (names.map f)) (token : Token Fixed Name) :
    model.logit others (rename f source) (rename f target) position (token.rename f) =
      model.logit names source target position token :=
  model.logit_rename injective reordered ..

/-- `symbols.invariant` (Theorem 4.1).

With a stream for each symbol of a declared alphabet, the logits follow every bijection of it,
while the streams stay as they are. -/
theorem declared_alphabet_is_invariant {alphabet : List Name} (distinct : alphabet.Nodup)
    (complete : ∀ name, name ∈ alphabet) {f : Name → Name} (injective : f.Injective)
    (surjective : f.Surjective) (token : Token Fixed Name) :
    model.logit alphabet (rename f source) (rename f target) position (token.rename f) =
      model.logit alphabet source target position token := by
  have renamed : (alphabet.map f).Nodup := distinct.map f fun _ _ => mt (injective ·)
  refine model.logit_rename injective ((List.perm_ext_iff_of_nodup distinct renamed).mpr ?_) ..
  exact fun name => by simp [complete, surjective name]

/-- `symbols.open-vocabulary` (summary, on extending the vocabulary after training).

With streams for just the source's symbols, in any order before and after, the logits follow
every injective renaming into any other alphabet. -/
theorem open_vocabulary_is_invariant {f : Name → Other} (injective : f.Injective)
    {names : List Name} {others : List Other} (before : names.Perm (symbolsOf source))
    (after : others.Perm (symbolsOf (rename f source))) (token : Token Fixed Name) :
    model.logit others (rename f source) (rename f target) position (token.rename f) =
      model.logit names source target position token :=
  model.logit_rename injective
    (after.trans (symbolsOf_rename injective source ▸ before.symm.map f)) ..

/-- `symbols.open-vocabulary` (summary, on extending the vocabulary after training).

With those streams, a symbol has a logit exactly when it occurs in the source. -/
theorem has_logit_iff_in_source {names : List Name} (streams : names.Perm (symbolsOf source))
    (name : Name) :
    (model.logit names source target position (.symbol name)).isSome ↔ .symbol name ∈ source := by
  simp [Model.logit, Table.logit, streams.mem_iff, mem_symbolsOf]

end AttnProof.Symbols
