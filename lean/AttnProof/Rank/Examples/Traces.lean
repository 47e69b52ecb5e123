import AttnProof.Rank.Claims.Traces

/-! # The curves 11a1, of rank 0, and 37a1, of rank 1, against Cremona's tables -/
namespace AttnProof.Rank.Examples

def curve11a : Weierstrass := ⟨0, -1, 1, -10, -20⟩

def curve37a : Weierstrass := ⟨0, 0, 1, -1, 0⟩

theorem discriminants : curve11a.discriminant = -11 ^ 5 ∧ curve37a.discriminant = 37 := by decide

def traces11a : List Int := [1, -2, -1, 2, 1, 2, -2, 0, -2, -2, 1, -2]

def traces37a : List Int := [1, -2, -3, 2, -2, 6, -1, 0, 6, 4, -5, -6]

theorem isTraces_11a : IsTraces curve11a 12 (fromOne traces11a) :=
  (accepts_iff_traces curve11a traces11a).mp (by decide +kernel)

theorem isTraces_37a : IsTraces curve37a 12 (fromOne traces37a) :=
  (accepts_iff_traces curve37a traces37a).mp (by decide +kernel)

theorem trace_37a_nine : 6 = curve37a.trace 9 :=
  traces_are_unique isTraces_37a 9 (by decide) (by decide)

/-- At a good prime the second term matters: a_4 is not the square of a_2. -/
theorem square_at_good_prime_is_wrong : ¬ IsTraces curve11a 4 (fromOne [1, -2, -1, 4]) :=
  mt (accepts_iff_traces curve11a [1, -2, -1, 4]).mpr (by decide +kernel)

/-- At a bad prime it is dropped: 14a1 has a_2 = -1 and a_4 = 1. -/
theorem square_at_bad_prime : IsTraces ⟨1, 0, 1, 4, -6⟩ 4 (fromOne [1, -1, -2, 1]) :=
  (accepts_iff_traces _ [1, -1, -2, 1]).mp (by decide +kernel)

end AttnProof.Rank.Examples
