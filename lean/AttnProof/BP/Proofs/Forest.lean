import AttnProof.BP.Spec.Tree

/-! # What the absence of cycles gives -/
namespace AttnProof.BP.FactorGraph

variable {R : Type} {graph : FactorGraph R} {a b c : Node} {f g u v : Nat}

theorem Adjacent.symm (adjacent : graph.Adjacent a b) : graph.Adjacent b a := by
  cases a <;> cases b <;> exact adjacent

theorem Adjacent.ne (adjacent : graph.Adjacent a b) : a ≠ b := by
  rintro rfl
  cases a <;> exact adjacent

theorem lt_length_of_mem_scopeOf (mem : v ∈ graph.scopeOf f) : f < graph.factors.length := by
  refine Nat.lt_of_not_le fun past => ?_
  simp [scopeOf, factorAt, past] at mem

theorem factorAt_mem (mem : v ∈ graph.scopeOf f) : graph.factorAt f ∈ graph.factors := by
  simp [factorAt, lt_length_of_mem_scopeOf mem]

theorem isWalk_append {front back : List Node} :
    graph.IsWalk (front ++ a :: back) ↔ graph.IsWalk (front ++ [a]) ∧ graph.IsWalk (a :: back) := by
  induction front with
  | nil => simp [IsWalk]
  | cons b front ih => cases front <;> simp_all [IsWalk, and_assoc]

/-- In a forest, a path that does not turn straight back never meets itself. -/
theorem IsForest.extend (forest : graph.IsForest) {rest : List Node}
    (nodup : (a :: b :: rest).Nodup) (walk : graph.IsWalk (a :: b :: rest))
    (adjacent : graph.Adjacent c a) (onward : c ≠ b) : (c :: a :: b :: rest).Nodup := by
  refine List.nodup_cons.mpr ⟨fun mem => ?_, nodup⟩
  have later : c ∈ rest := by simpa [adjacent.ne, onward] using mem
  obtain ⟨front, back, rfl⟩ := List.append_of_mem later
  exact forest.2 ⟨c, a :: b :: front, by simp, by grind,
    adjacent, ((isWalk_append (front := a :: b :: front)).mp walk).1⟩

/-- A walk leads from one node to the other without passing through factor `g`. -/
inductive Linked (graph : FactorGraph R) (g : Nat) : Node → Node → Prop
  | refl {a : Node} : a ≠ .factor g → Linked graph g a a
  | step {a b c : Node} :
    a ≠ .factor g → graph.Adjacent a b → Linked graph g b c → Linked graph g a c

theorem Linked.start_ne (linked : graph.Linked g a b) : a ≠ .factor g := by
  cases linked <;> assumption

theorem Linked.join (first : graph.Linked g a b) (second : graph.Linked g a c) :
    graph.Linked g b c := by
  induction first with
  | refl => exact second
  | step _ adjacent rest ih => exact ih (.step rest.start_ne adjacent.symm second)

theorem Linked.symm (linked : graph.Linked g a b) : graph.Linked g b a :=
  linked.join (.refl linked.start_ne)

/-- Cutting the loops out of a walk leaves a path. -/
theorem Linked.exists_path (linked : graph.Linked g a c) (closes : graph.Adjacent c (.factor g)) :
    ∃ rest, (Node.factor g :: a :: rest).Nodup ∧ graph.IsWalk (a :: rest ++ [.factor g]) ∧
      (a :: rest).getLast? = some c := by
  induction linked with
  | refl avoids => exact ⟨[], by simpa using avoids.symm, ⟨closes, trivial⟩, rfl⟩
  | @step a b c avoids adjacent _ ih =>
    obtain ⟨rest, nodup, walk, ends⟩ := ih closes
    by_cases visited : a ∈ b :: rest
    · obtain ⟨front, back, split⟩ := List.append_of_mem visited
      rw [split] at nodup walk ends
      rw [List.append_assoc] at walk
      refine ⟨back, nodup.sublist (.cons_cons _ (List.sublist_append_right _ _)),
        (isWalk_append.mp walk).2, ?_⟩
      simpa [List.getLast?_append, List.getLast?_cons] using ends
    · exact ⟨b :: rest, by grind, ⟨adjacent, walk⟩, by rwa [List.getLast?_cons_cons]⟩

/-- In a forest, a factor is the only link between any two of its variables. -/
theorem IsForest.eq_of_linked (forest : graph.IsForest)
    (linked : graph.Linked g (.variable u) (.variable v)) (first : u ∈ graph.scopeOf g)
    (second : v ∈ graph.scopeOf g) : u = v := by
  obtain ⟨_ | ⟨next, rest⟩, nodup, walk, ends⟩ := linked.exists_path second
  · simpa using ends
  · exact absurd ⟨.factor g, .variable u :: next :: rest, by simp, nodup, first, walk⟩ forest.2

end AttnProof.BP.FactorGraph
