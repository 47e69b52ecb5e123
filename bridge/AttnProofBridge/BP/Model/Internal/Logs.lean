import AttnProof.BP.Spec.Circuit
import AttnProofBridge.BP.Model.Internal.Entries
import AttnProofBridge.BP.Model.Internal.NearLog

/-! # The logarithms that the leaves hold -/
namespace AttnProof.Check.Internal.Wiring
open BP Lean.Grind

def logTwo : Option Interval := (Interval.point 2).log

/-- Encloses `log q`. A power of two is split off, so that it is narrow for `q` of any size. -/
def logOf (q : Rat) : Option Interval :=
  let up := q.den.log2
  let down := q.num.natAbs.log2
  logTwo.bind fun two => (Interval.point (q * 2 ^ up / 2 ^ down)).log.map fun rest =>
    rest.add ((Interval.point ((down : Rat) - up)).mul two)

def leafLog (entry : Nat → Nat → Rat) : BP.Source → Option Interval
  | .entry f i => if entry f i = 0 then some (.point 0) else
    if 0 < entry f i then logOf (entry f i) else none
  | _ => some (.point 0)

def quicklyNear (entry : Nat → Nat → Rat) (stated tolerance : Rat) : BP.Source → Bool
  | .entry f i => nearLog (entry f i) stated tolerance
  | _ => false

def validLogs (graph : FactorGraph Rat) (leaves : List BP.Source) (logs : List Rat)
    (tolerance : Rat) : Bool :=
  let tables := entryTables graph
  logs.length == leaves.length && (leaves.zip logs).all fun (leaf, stated) =>
    quicklyNear (entryIn tables) stated tolerance leaf ||
      (leafLog (entryIn tables) leaf).any (·.within tolerance stated)

variable {R : Type} [ExpLogField R] {I : Interval} {graph : FactorGraph Rat}

theorem log_two_pow (n : Nat) : log (ofRat (2 ^ n) : R) = ofRat (n : Rat) * log (ofRat 2) := by
  induction n with
  | zero => simp [ofRat_one, ofRat_zero, log_one, Semiring.zero_mul]
  | succ n ih =>
    rw [Rat.pow_succ, ofRat_mul, log_mul (ofRat_pos.mpr (Rat.pow_pos (by decide)))
      (ofRat_pos.mpr (by decide)), ih]
    simp [ofRat_add, ofRat_one, Semiring.right_distrib, Semiring.one_mul]

theorem logOf_contains {q : Rat} (positive : 0 < q) (made : logOf q = some I) :
    I.Contains (log (ofRat q : R)) := by
  simp only [logOf, logTwo, Option.bind_eq_some_iff, Option.map_eq_some_iff] at made
  generalize q.den.log2 = up, q.num.natAbs.log2 = down at made
  obtain ⟨_, two, _, rest, rfl⟩ := made
  have sum := ((Interval.contains_point (R := R) _).log rest).add
    ((Interval.contains_point ((down : Rat) - up)).mul ((Interval.contains_point 2).log two))
  have power (n : Nat) : (0 : R) < ofRat (2 ^ n) := ofRat_pos.mpr (Rat.pow_pos (by decide))
  have positive := (ofRat_pos (R := R)).mpr positive
  rw [ofRat_div, ofRat_mul, log_div (mul_pos positive (power _)) (power _),
    log_mul positive (power _), log_two_pow, log_two_pow, ofRat_sub] at sum
  have cancels (a u d t : R) : a + u * t - d * t + (d - u) * t = a := by
    clear two rest sum power positive
    grind
  rwa [cancels] at sum

theorem leafLog_contains {leaf : BP.Source}
    (made : leafLog (entryIn (entryTables graph)) leaf = some I) (evidence : Evidence) :
    I.Contains (leaf.number (graph.embed : FactorGraph R) evidence).log := by
  cases leaf with
  | zero | indicator => cases made; exact Interval.contains_ofNat 0
  | entry f i =>
    simp only [leafLog, entryIn_entryTables] at made
    simp only [Source.number, embed_entry]
    generalize (graph.factors.getD f ⟨[], []⟩).entries.getD i 0 = entry at made
    by_cases zero : entry = 0
    · rw [if_pos zero] at made
      rw [if_pos (zero ▸ ofRat_zero), ← Option.some.inj made]
      exact Interval.contains_ofNat 0
    · rw [if_neg zero, Option.ite_none_right_eq_some] at made
      rw [if_neg (Std.ne_of_lt (ofRat_pos.mpr made.1)).symm]
      exact logOf_contains made.1 made.2

theorem validLogs_sound {leaves : List BP.Source} {logs : List Rat} {tolerance : Rat}
    (valid : validLogs graph leaves logs tolerance) (evidence : Evidence) :
    ∀ pair ∈ leaves.zip logs,
      abs ((pair.1.number (graph.embed : FactorGraph R) evidence).log - ofRat pair.2) ≤
        ofRat tolerance := by
  simp only [validLogs, Bool.and_eq_true, Bool.or_eq_true, List.all_eq_true,
    Option.any_eq_true] at valid
  intro (leaf, stated) mem
  obtain quick | ⟨_, made, near⟩ := valid.2 _ mem
  case inr => exact (leafLog_contains made evidence).abs_sub_le near
  obtain _ | _ | ⟨f, i⟩ := leaf <;>
    simp only [quicklyNear, entryIn_entryTables, reduceCtorEq] at quick
  have ⟨positive, near⟩ := nearLog_sound (R := R) quick
  have nonzero := (Std.ne_of_lt ((ofRat_pos (R := R)).mpr positive)).symm
  simpa only [Source.number, embed_entry, if_neg nonzero] using near

theorem validLogs_length {leaves : List BP.Source} {logs : List Rat} {tolerance : Rat}
    (valid : validLogs graph leaves logs tolerance) : logs.length = leaves.length :=
  eq_of_beq (Bool.and_eq_true_iff.mp valid).1

end AttnProof.Check.Internal.Wiring
