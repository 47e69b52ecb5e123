import AttnProof.Preisach.Claims.Circuit

/-! # The greatest of 3, 5 and 4 -/
namespace AttnProof.Preisach.Examples.Circuit

theorem three_numbers :
    ∃ circuit : Circuit (Fin 3 × Fin 3) 6, circuit.size ≤ 2304 ∧ circuit.GivesBitOfMax 1 :=
  max_has_shallow_circuits 3 3 1

/-- By evaluation: the bits of 5, though 3 has the middle one. -/
theorem bits_of_five : (List.finRange 3).map (fun bit =>
    (MaxCircuit.circuit 3 bit).eval fun (i, place) => ([3, 5, 4].get i).testBit place) =
      [true, false, true] := by
  decide +kernel

end AttnProof.Preisach.Examples.Circuit
