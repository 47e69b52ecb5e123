import AttnProof.Preisach.Proofs.Signal
import AttnProof.Preisach.Spec.CausalAttention
import AttnProof.Preisach.Spec.Rate
import AttnProof.Preisach.Spec.ScalarNetwork

/-! # Three ways to see the rate: a bump before a latch, a position code, and softmax -/
namespace AttnProof.Preisach.RateCounterexamples
open Signal Lean.Grind

section Networks
variable {R Y : Type} [OrderedField R] {d : Nat}

theorem id_isReluFeedForward : IsReluFeedForward (id : Vec R d → Vec R d) :=
  ⟨0, nofun, nofun, fun _ => nofun, fun _ => 0, fun x c => by
    simp only [mulVec, dot, List.finRange_zero, sum_nil, id]
    grind⟩

/-- It rises to 1 at `u = 1`, and then falls. -/
def bump (u : R) : R := u - 2 * relu (u - 1)

/-- The first layer applies the bump, and the second has a relay that its peak turns on. -/
def bumpNetwork (readout : Vec R 1 → Y) : Network R R Y 1 where
  embed _ := affineToken (fun _ => 1) fun _ => 0
  layers := [⟨[], fun x _ => bump (x 0)⟩, ⟨[wire 0 0 [(⟨1, -2⟩, 2)]], id⟩]
  readout := readout

theorem bumpNetwork_ordinary (readout : Vec R 1 → Y) : (bumpNetwork readout).Ordinary where
  affine := ⟨_, fun _ _ => 0, fun _ => rfl⟩
  proper := by
    simp [Network.Proper, bumpNetwork, wire, Measure.Proper]
    grind
  feedForward := by
    simp only [bumpNetwork, List.forall_mem_cons]
    refine ⟨⟨1, fun _ _ => 1, fun _ => -1, fun _ _ => -2, fun _ => 0, fun x c => ?_⟩,
      id_isReluFeedForward, nofun⟩
    simp only [mulVec, dot, sum_fin_succ, List.finRange_zero, sum_nil, bump, Fin.fin_one_eq_zero c]
    grind

theorem bumpNetwork_output (readout : Vec R 1 → Y) (middle : R) :
    (bumpNetwork readout).output [0, middle, 3] =
      some (readout fun _ => if 1 ≤ bump middle then 1 else -1) := by
  refine (output_first _ (fun t => [0, middle, 3].getD t 0) 2).trans
    (congrArg (some ∘ readout) (funext fun c => ?_))
  have start : bump (0 : R) = 0 := by grind [bump, relu]
  have finish : bump (3 : R) = -1 := by grind [bump, relu]
  simp only [bumpNetwork, run, through_no_heads, through_wire, Fin.fin_one_eq_zero c, affineToken,
    Semiring.one_mul, Semiring.add_zero]
  simp [first_succ, pal, Relay.state, start, finish, Relay.step]
  grind

theorem bumpNetwork_at_one (readout : Vec R 1 → Y) :
    (bumpNetwork readout).output [0, 1, 3] = some (readout fun _ => 1) := by
  rw [bumpNetwork_output, if_pos (by grind [bump, relu])]

theorem bumpNetwork_at_two (readout : Vec R 1 → Y) :
    (bumpNetwork readout).output [0, 2, 3] = some (readout fun _ => -1) := by
  rw [bumpNetwork_output, if_neg (by grind [bump, relu])]

theorem dot_one (x : Vec R 1) : dot (fun _ => 1) x = x 0 := by
  simp only [dot, sum_fin_succ, List.finRange_zero, sum_nil]
  grind

/-- One relay reads the sample plus its position, and the answer is that relay's state. -/
def clockNetwork : Network R R R 2 where
  embed t := affineToken (fun c => if c = 0 then 1 else 0) fun c => if c = 0 then (t : R) else 0
  layers := [⟨[wire 0 1 [(⟨1, 0⟩, 1)]], id⟩]
  readout x := x 1

theorem clockNetwork_ordinary : (clockNetwork (R := R)).Ordinary where
  affine := ⟨_, _, fun _ => rfl⟩
  proper := by
    simp [Network.Proper, clockNetwork, wire, Measure.Proper]
    grind
  feedForward := by simpa [clockNetwork] using id_isReluFeedForward

theorem clockNetwork_sees_repeat :
    (clockNetwork (R := R)).output [0, 0] ≠ clockNetwork.output [0] := by
  show clockNetwork.output (first (fun _ => (0 : R)) 2) ≠ clockNetwork.output (first (fun _ => 0) 1)
  simp only [output_first, clockNetwork, run, through_wire, affineToken]
  simp [first_succ, pal, Relay.state, Relay.step, Semiring.natCast_zero, Semiring.natCast_one]
  grind

end Networks

variable {R : Type} [ExpLogField R]

/-- The head of width 1 whose four weights are all 1. -/
def unitHead : Head R 1 1 := ⟨fun _ _ => 1, fun _ _ => 1, fun _ _ => 1, fun _ _ => 1⟩

theorem unitHead_attend {n : Nat} (sharpness : R) (x : Tokens R n 1) (i : Fin n) (c : Fin 1) :
    unitHead.attend (softAttention sharpness) x i c =
      (∑ j < n, exp (sharpness * (x i 0 * x j 0)) * x j 0) /
        (∑ j < n, exp (sharpness * (x i 0 * x j 0))) := by
  have score (j : Fin n) : unitHead.score x i j = x i 0 * x j 0 := by
    simp only [Head.score, unitHead, mulVec, dot, sum_fin_succ, List.finRange_zero, sum_nil]
    grind
  simp only [Head.attend, softAttention, softmax, score, sum_div]
  simp only [unitHead, mulVec, dot_one]
  exact sum_congr (by grind)

/-- With `e = exp sharpness`, the outputs are `e / (2 + e)` and `e / (1 + e)`. -/
theorem unitHead_sees_repeat (sharpness : R) :
    lastSoftOutput unitHead sharpness [fun _ => 0, fun _ => 0, fun _ => 1] ≠
      lastSoftOutput unitHead sharpness [fun _ => 0, fun _ => 1] := by
  intro same
  have : unitHead.attend (n := 3) (softAttention sharpness)
        [fun _ => 0, fun _ => 0, fun _ => 1].get 2 0 =
      unitHead.attend (n := 2) (softAttention sharpness) [fun _ => 0, fun _ => 1].get 1 0 :=
    congrFun (Option.some.inj same) 0
  simp [unitHead_attend, List.finRange_succ, Semiring.mul_zero, Semiring.mul_one,
    Semiring.add_zero, AddCommMonoid.zero_add, exp_zero] at this
  have positive := exp_pos sharpness
  have : exp sharpness ≠ 0 ∧ 1 + exp sharpness ≠ 0 ∧ 1 + (1 + exp sharpness) ≠ 0 := by grind
  clear positive same
  grind

end AttnProof.Preisach.RateCounterexamples
