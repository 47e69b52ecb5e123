import AttnProof.Rank.Claims.Traces

/-! # Certificates of the traces of Frobenius -/
namespace AttnProof.Check
open Rank

structure CurveTraces where
  equation : Weierstrass
  /-- From a_1 on. -/
  traces : List Int

structure RankTraces where
  curves : List CurveTraces

def RankTraces.Valid (claim : RankTraces) : Prop :=
  ∀ curve ∈ claim.curves, IsTraces curve.equation curve.traces.length (fromOne curve.traces)

def RankTraces.check (claim : RankTraces) : Bool :=
  claim.curves.all fun curve => curve.equation.accepts curve.traces

/-- Traces that the checker accepts are those of their equations. -/
theorem RankTraces.check_sound {claim : RankTraces} : claim.check = true → claim.Valid :=
  fun accepted curve mem => (accepts_iff_traces ..).mp (List.all_eq_true.mp accepted curve mem)

end AttnProof.Check
