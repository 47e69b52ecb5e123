import AttnProof.Preisach.Spec.Circuit

/-! # A circuit for the maximum: some number has the bit, and is at least every number -/
namespace AttnProof.Preisach.MaxCircuit
open Circuit

variable {I : Type} {n width depth count bound : Nat}

def pair (a b : Circuit I depth) (i : Fin 2) : Circuit I depth := if i = 0 then a else b

/-- Wherever number `j` has a bit that number `i` lacks, `i` has a higher one that `j` lacks. -/
def atLeast (i j : Fin n) : Circuit (Fin n × Fin width) 3 :=
  all width fun p => any width fun q =>
    if q = p then any 2 (pair (test (i, q) true) (test (j, q) false))
    else if p < q then all 2 (pair (test (i, q) true) (test (j, q) false))
    else any 0 Fin.elim0

def circuit (n : Nat) (bit : Fin width) : Circuit (Fin n × Fin width) 6 :=
  any n fun i => all n fun j => all 2 (pair (test (i, bit) true) (atLeast i j))

theorem eval_all {inputs : I → Bool} {parts : Fin count → Circuit I depth} :
    (all count parts).eval inputs ↔ ∀ i, (parts i).eval inputs := by simp [eval]

theorem eval_any {inputs : I → Bool} {parts : Fin count → Circuit I depth} :
    (any count parts).eval inputs ↔ ∃ i, (parts i).eval inputs := by simp [eval]

/-- If `a` is the smaller, the highest bit in which they differ shows it. -/
theorem highest_difference {a b : Nat} (less : a < b) :
    ∃ p, a.testBit p = false ∧ b.testBit p = true ∧ ∀ q, p < q → a.testBit q = b.testBit q := by
  induction b using Nat.strongRecOn generalizing a with | _ b ih
  by_cases halves : a / 2 < b / 2
  · have ⟨p, low, high, above⟩ := ih (b / 2) (by omega) halves
    refine ⟨p + 1, by rwa [Nat.testBit_succ], by rwa [Nat.testBit_succ], fun | q + 1, h => ?_⟩
    rw [Nat.testBit_succ, Nat.testBit_succ, above q (by omega)]
  · refine ⟨0, by simp; omega, by simp; omega, fun | q + 1, _ => ?_⟩
    rw [Nat.testBit_succ, Nat.testBit_succ, show a / 2 = b / 2 by omega]

theorem place_lt {a p : Nat} (small : a < 2 ^ width) (set : a.testBit p = true) : p < width :=
  (Nat.pow_lt_pow_iff_right (by decide)).mp
    (Nat.lt_of_le_of_lt (Nat.ge_two_pow_of_testBit set) small)

theorem eval_atLeast {x : Fin n → Nat} (small : ∀ i, x i < 2 ^ width) (i j : Fin n) :
    (atLeast (width := width) i j).eval (fun (i, place) => (x i).testBit place) ↔ x j ≤ x i := by
  have reads : (atLeast (width := width) i j).eval (fun (i, place) => (x i).testBit place) ↔
      ∀ p : Fin width, ∃ q : Fin width,
        q = p ∧ ((x i).testBit q = true ∨ (x j).testBit q = false) ∨
          p < q ∧ (x i).testBit q = true ∧ (x j).testBit q = false := by
    simp only [atLeast, eval_all, eval_any]
    refine forall_congr' fun p => exists_congr fun q => ?_
    by_cases same : q = p
    · simp [same, eval, pair, List.finRange_succ]
    · by_cases higher : p < q <;> simp [same, higher, eval, pair, List.finRange_succ]
  rw [reads]
  clear reads
  refine ⟨fun covered => Nat.le_of_not_lt fun less => ?_, fun le p => ?_⟩
  · have ⟨p, low, high, above⟩ := highest_difference less
    obtain ⟨q, ⟨rfl, h⟩ | ⟨higher, h⟩⟩ := covered ⟨p, place_lt (small j) high⟩
    · simp [low, high] at h
    · simp [above q higher] at h
  · by_cases same : (x i).testBit p = (x j).testBit p
    · exact ⟨p, .inl ⟨rfl, by simp [same]⟩⟩
    have ⟨q, low, high, above⟩ :=
      highest_difference (Nat.lt_of_le_of_ne le fun h => same (by rw [h]))
    refine ⟨⟨q, place_lt (small i) high⟩, ?_⟩
    rcases Nat.lt_trichotomy p q with h | h | h
    · exact .inr ⟨h, high, low⟩
    · exact .inl ⟨Fin.ext h.symm, .inl high⟩
    · exact (same (above p h).symm).elim

theorem gives_bit (bit : Fin width) : (circuit n bit).GivesBitOfMax bit :=
    fun x top small most => by
  rw [Bool.eq_iff_iff]
  simp only [circuit, eval_any, eval_all, Fin.forall_fin_two, pair, if_true,
    if_neg (show (1 : Fin 2) ≠ 0 by decide), eval_atLeast small]
  simp only [eval, beq_iff_eq]
  exact ⟨fun ⟨i, h⟩ => Nat.le_antisymm (most i) (h top).2 ▸ (h top).1,
    fun set => ⟨top, fun j => ⟨set, most j⟩⟩⟩

theorem size_gate {parts : Fin count → Circuit I depth} (positive : 1 ≤ bound)
    (small : ∀ i, (parts i).size ≤ bound) :
    (all count parts).size ≤ (count + 1) * bound ∧
    (any count parts).size ≤ (count + 1) * bound := by
  have total (is : List (Fin count)) :
      (is.map fun i => (parts i).size).sum ≤ is.length * bound := by
    induction is with
    | nil => simp
    | cons i is ih => have := small i; simp [Nat.succ_mul]; omega
  have := total (List.finRange count)
  rw [List.length_finRange] at this
  simp only [size, Nat.succ_mul]
  omega

theorem size_le (bit : Fin width) : (circuit n bit).size ≤ 9 * ((n + 1) * (width + 1)) ^ 2 := by
  have more {m b : Nat} (h : 1 ≤ b) : 1 ≤ (m + 1) * b := Nat.mul_pos m.succ_pos h
  have three : 1 ≤ 3 := by decide
  have compare (i j : Fin n) :
    (atLeast (width := width) i j).size ≤ (width + 1) * ((width + 1) * 3) :=
    (size_gate (more three) fun p => (size_gate three fun q => by
      split
      · exact Nat.le_refl 3
      · split
        · exact Nat.le_refl 3
        · exact three).2).1
  refine Nat.le_trans (size_gate (more (more (more (more three)))) fun i =>
    (size_gate (more (more (more three))) fun j =>
      (size_gate (bound := (width + 1) * ((width + 1) * 3)) (more (more three))
        fun side => ?_).1).1).2
    (Nat.le_of_eq (by clear compare more; grind))
  unfold pair
  split
  · exact more (more three)
  · exact compare i j

end AttnProof.Preisach.MaxCircuit
