/-! # Strings of `m` digits in base `n`, and the numbers below `n ^ m` -/
namespace AttnProof.BP.Numerals
open Function

theorem exists_encoding (n : Nat) :
    ∀ m, ∃ encode : (Fin m → Fin n) → Fin (n ^ m), Injective encode
  | 0 => ⟨fun _ => ⟨0, Nat.one_pos⟩, fun _ _ _ => funext nofun⟩
  | m + 1 => by
    have ⟨encode, injective⟩ := exists_encoding n m
    refine ⟨fun f => ⟨f 0 + encode (fun i => f i.succ) * n, ?_⟩, fun f g same => ?_⟩
    · have := Nat.mul_le_mul_right n (encode fun i => f i.succ).isLt
      rw [Nat.succ_mul] at this
      have := Nat.pow_add_one n m
      omega
    · have same := Fin.mk.inj same
      have head : (f 0).val = g 0 := by
        simpa [Nat.mod_eq_of_lt] using congrArg (· % n) same
      rw [head, Nat.add_left_cancel_iff, Nat.mul_right_cancel_iff (f 0).pos] at same
      exact funext (Fin.cases (Fin.ext head) (congrFun (injective (Fin.ext same))))

theorem exists_decoding (n : Nat) :
    ∀ m, ∃ decode : Fin (n ^ m) → Fin m → Fin n, Injective decode
  | 0 => ⟨fun _ => nofun, fun a b _ => Subsingleton.elim (α := Fin 1) a b⟩
  | m + 1 => by
    have ⟨decode, injective⟩ := exists_decoding n m
    refine ⟨fun a => Fin.cases ⟨a % n, Nat.mod_lt _ (Nat.pos_of_mul_pos_left (a := n ^ m) a.pos)⟩
      (decode ⟨a / n, Nat.div_lt_of_lt_mul (Nat.pow_succ' ▸ a.isLt)⟩), fun a b same => ?_⟩
    have head : a.val % n = b.val % n := Fin.mk.inj (congrFun same 0)
    have tail : a.val / n = b.val / n :=
      Fin.mk.inj (injective (funext fun i => congrFun same i.succ))
    exact Fin.ext (by rw [← Nat.div_add_mod a n, head, tail, Nat.div_add_mod])

end AttnProof.BP.Numerals
