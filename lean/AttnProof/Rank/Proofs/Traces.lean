import AttnProof.Rank.Proofs.Primes

/-! # The recursion on the least prime factor gives the only solution of `IsTraces` -/
namespace AttnProof.Rank

variable {E : Weierstrass} {N p m n : Nat} {a b : Nat → Int}

theorem countPoints_eq (E : Weierstrass) (p : Nat) : E.countPoints p = E.affinePoints p := by
  refine congrArg List.sum (List.map_congr_left fun x _ => List.countP_congr fun y _ => ?_)
  have left : ((y : Int) + (E.a₁ * x + E.a₃) % p) * y % p =
      ((y : Int) ^ 2 + E.a₁ * x * y + E.a₃ * y) % p := by
    rw [Int.mul_emod, Int.add_emod_emod, ← Int.mul_emod]
    exact congrArg (· % (p : Int)) (by grind)
  have right : (((x : Int) + E.a₂) * x + E.a₄) * x + E.a₆ =
      (x : Int) ^ 3 + E.a₂ * (x : Int) ^ 2 + E.a₄ * x + E.a₆ := by grind
  rw [Weierstrass.holdsAt, left, right]

/-- What the traces at `m` and below make of the trace at `p * m`. -/
def step (E : Weierstrass) (a : Nat → Int) (p m : Nat) : Int :=
  (p - E.affinePoints p) * a m - if p ∣ m ∧ ¬ (p : Int) ∣ E.discriminant then p * a (m / p) else 0

theorem trace_one (E : Weierstrass) : E.trace 1 = 1 := by
  rw [Weierstrass.trace]
  exact dif_neg (by decide)

theorem trace_mul (factor : IsLeastFactor p (p * m)) (pos : 0 < m) :
    E.trace (p * m) = step E E.trace p m := by
  have large := factor.large
  have posN : 0 < p * m := Nat.mul_pos (by omega) pos
  rw [Weierstrass.trace]
  simp only [factor.eq posN, Nat.mul_div_cancel_left m (show 0 < p by omega), countPoints_eq]
  exact dif_pos ⟨posN, large⟩

theorem trace_prime (prime : IsPrime p) : E.trace p = p - E.affinePoints p := by
  have free : p ≠ 1 := by have := prime.1; omega
  simpa [step, trace_one, free] using trace_mul (E := E) (prime.isLeastFactor_pow 0) (by simp)

theorem trace_coprime (coprime : Nat.Coprime m n) (pos : 0 < m * n) :
    E.trace (m * n) = E.trace m * E.trace n := by
  generalize product : m * n = t at pos
  induction t using Nat.strongRecOn generalizing m n with | _ t ih
  by_cases unit : t = 1
  · obtain ⟨rfl, rfl⟩ : m = 1 ∧ n = 1 :=
      ⟨Nat.eq_one_of_mul_eq_one_right (product.trans unit),
        Nat.eq_one_of_mul_eq_one_left (product.trans unit)⟩
    simp [unit, trace_one]
  have factor := isLeastFactor_leastFactor (n := t) (by omega)
  generalize leastFactor t = p at factor
  have prime := factor.prime
  have posP : 0 < p := by have := prime.1; omega
  suffices half : ∀ m n, Nat.Coprime m n → m * n = t → p ∣ m →
      E.trace t = E.trace m * E.trace n from
    (prime.dvd_mul (product ▸ factor.dvd)).elim (half m n coprime product) fun dvd =>
      (half n m coprime.symm (Nat.mul_comm m n ▸ product) dvd).trans (Int.mul_comm ..)
  clear product coprime unit
  rintro _ n coprime rfl ⟨m, rfl⟩
  have first := factor.of_mul (Nat.dvd_mul_right p m)
  rw [Nat.mul_assoc] at *
  have posRest := Nat.pos_of_mul_pos_left pos
  have less : m * n < p * (m * n) := by have := Nat.mul_le_mul_right (m * n) prime.1; omega
  rw [trace_mul factor posRest, trace_mul first (Nat.pos_of_mul_pos_right posRest), step, step,
    ih _ less coprime.coprime_mul_left rfl posRest]
  by_cases again : p ∣ m
  · obtain ⟨r, rfl⟩ := again
    rw [Nat.mul_assoc] at *
    simp only [Nat.dvd_mul_right, true_and, Nat.mul_div_cancel_left _ posP]
    rw [ih (r * n) (Nat.lt_of_le_of_lt (Nat.le_mul_of_pos_left _ posP) less)
      coprime.coprime_mul_left.coprime_mul_left rfl (Nat.pos_of_mul_pos_left posRest)]
    split <;> simp only [Int.sub_mul, Int.mul_assoc, Int.zero_mul]
  · have free : ¬ p ∣ m * n := fun dvd => again (coprime.coprime_mul_right.dvd_of_dvd_mul_right dvd)
    simp [again, free, Int.mul_assoc]

theorem isTraces_trace (E : Weierstrass) (N : Nat) : IsTraces E N E.trace where
  one := trace_one E
  prime _ prime _ := trace_prime prime
  coprime m n coprime _ := by
    by_cases zero : m * n = 0
    · obtain rfl | rfl := Nat.mul_eq_zero.mp zero <;> simp_all [trace_one]
    · exact trace_coprime coprime (by omega)
  power p k prime _ := by
    have pos : 0 < p := by have := prime.1; omega
    rw [Nat.pow_succ', trace_mul (prime.isLeastFactor_pow _) (Nat.pow_pos pos), trace_prime prime]
    simp [step, Nat.pow_succ', Nat.mul_div_cancel_left _ pos, Nat.dvd_mul_right]

/-- The recursion holds at every prime factor, not only the least. -/
theorem IsTraces.mul_prime (traces : IsTraces E N a) (prime : IsPrime p) (pos : 0 < m)
    (bound : p * m ≤ N) : a (p * m) = step E a p m := by
  have posP : 0 < p := by have := prime.1; omega
  rw [step, ← traces.prime p prime (Nat.le_trans (Nat.le_mul_of_pos_right p pos) bound)]
  obtain ⟨k, r, free, rfl⟩ := exists_pow_mul prime.1 pos
  cases k with
  | zero => simpa [free] using traces.coprime p r (prime.coprime free) (by simpa using bound)
  | succ k =>
    rw [← Nat.mul_assoc, ← Nat.pow_succ'] at bound ⊢
    have split (j : Nat) (le : j ≤ k + 2) := traces.coprime (p ^ j) r
      ((prime.coprime free).pow_left j)
      (Nat.le_trans (Nat.mul_le_mul_right r (Nat.pow_le_pow_right posP le)) bound)
    rw [split (k + 2) (by omega), split (k + 1) (by omega), traces.power p k prime
      (Nat.le_trans (Nat.le_mul_of_pos_right _ (Nat.pos_of_mul_pos_left pos)) bound)]
    simp only [Nat.pow_succ', Nat.mul_assoc, Nat.dvd_mul_right, true_and, ite_not,
      Nat.mul_div_cancel_left _ posP, split k (by omega)]
    split <;> simp only [Int.sub_mul, Int.mul_assoc, Int.zero_mul]

theorem IsTraces.eq_trace (traces : IsTraces E N a) (pos : 0 < n) (bound : n ≤ N) :
    a n = E.trace n := by
  induction n using Nat.strongRecOn with | _ n ih
  by_cases unit : n = 1
  · rw [unit, traces.one, trace_one]
  have factor := isLeastFactor_leastFactor (n := n) (by omega)
  generalize leastFactor n = p at factor
  obtain ⟨m, rfl⟩ := factor.dvd
  have posM := Nat.pos_of_mul_pos_left pos
  have := Nat.mul_le_mul_right m factor.large
  have := Nat.div_le_self m p
  rw [traces.mul_prime factor.prime posM bound, trace_mul factor posM, step, step,
    ih m (by omega) posM (by omega)]
  split
  next again =>
    rw [ih (m / p) (by omega)
      (Nat.div_pos (Nat.le_of_dvd posM again.1) (Nat.pos_of_mul_pos_right pos)) (by omega)]
  · rfl

/-- `IsTraces` looks at nothing outside 1 to `N`. -/
theorem IsTraces.congr (traces : IsTraces E N a) (nonempty : 0 < N)
    (same : ∀ n, 0 < n → n ≤ N → b n = a n) : IsTraces E N b := by
  have one : b 1 = 1 := (same 1 (by omega) nonempty).trans traces.one
  refine ⟨one, fun p prime bound => ?_, fun m n coprime bound => ?_, fun p k prime bound => ?_⟩
  · rw [same p (by have := prime.1; omega) bound, traces.prime p prime bound]
  · by_cases zero : m * n = 0
    · clear same
      obtain rfl | rfl := Nat.mul_eq_zero.mp zero <;> simp_all
    have pos : 0 < m * n := by omega
    have factor (d : Nat) (dvd : d ∣ m * n) :=
      same d (Nat.pos_of_dvd_of_pos dvd pos) (Nat.le_trans (Nat.le_of_dvd pos dvd) bound)
    rw [same _ pos bound, factor m (Nat.dvd_mul_right ..), factor n (Nat.dvd_mul_left ..),
      traces.coprime m n coprime bound]
  · have pos : 0 < p := by have := prime.1; omega
    have power (j : Nat) (le : j ≤ k + 2) :=
      same (p ^ j) (Nat.pow_pos pos) (Nat.le_trans (Nat.pow_le_pow_right pos le) bound)
    have first := power 1 (by omega)
    rw [Nat.pow_one] at first
    rw [power (k + 2) (by omega), power (k + 1) (by omega), power k (by omega), first,
      traces.power p k prime bound]

theorem accepts_iff_entries {traces : List Int} : E.accepts traces = true ↔
    0 < traces.length ∧ ∀ n, 0 < n → n ≤ traces.length → fromOne traces n = E.trace n := by
  simp only [Weierstrass.accepts, Bool.and_eq_true, decide_eq_true_eq, List.length_pos_iff]
  refine and_congr_right fun _ => ⟨fun same n pos bound => ?_, fun same => ?_⟩
  · rw [same, fromOne, List.getD_eq_getElem?_getD, List.getElem?_map,
      List.getElem?_range' (by omega)]
    exact congrArg E.trace (by omega)
  · refine List.ext_getElem (by simp) fun i inside _ => ?_
    simpa [fromOne, inside, Nat.add_comm] using same (i + 1) (by omega) inside

end AttnProof.Rank
