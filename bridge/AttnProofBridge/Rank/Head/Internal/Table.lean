import AttnProof.Rank.Proofs.Head
import AttnProofBridge.Rank.Head.Internal.Estimate

/-! # Enclosing the weights of the Mestre-Nagao head, the sum, and the unmasked output -/
namespace AttnProof.Check.Internal.RankHead
open Rank Estimate

/-- What the cases share of one token. -/
structure Token where
  n : Nat
  log : Estimate
  root : Estimate
  score : Estimate
  power : Estimate

def token (gap : Rat) (n : Nat) : Token :=
  let log := (exact n).log
  let root := (log / exact 2).exp
  let score := if IsPrime n then (log / root).log else exact (-gap)
  ⟨n, log, root, score, score.exp⟩

structure Table where
  bound : Nat
  tokens : List Token
  primes : List Token

def table (B : Nat) (gap : Rat) : Table :=
  ⟨B, (List.range (B + 1)).map (token gap), (primesUpTo B).map (token gap)⟩

def Table.scale (table : Table) : Estimate :=
  exact 2 * sum table.primes (fun p => p.log / p.root) / (exact table.bound).log

def Table.mestreNagao (table : Table) (a : Nat → Int) : Estimate :=
  exact 1 / (exact table.bound).log * sum table.primes fun p => exact (a p.n) * p.log / exact p.n

def Table.unmasked (table : Table) (a : Nat → Int) : Estimate :=
  let held (t : Token) := if t.n = 0 then exact 0 else exact (a t.n) / (exact 2 * t.root)
  table.scale * (sum table.tokens (fun t => t.power * held t) / sum table.tokens (·.power))

def unit {m n : Nat} (row : Fin m) (column : Fin n) (i : Fin m) (j : Fin n) : Estimate :=
  if i = row ∧ j = column then exact 1 else exact 0

def direction (_ : Fin 1) (c : Fin 3) : Estimate := if c = 0 then exact 1 else exact 0

def positions (B : Nat) (gap : Rat) (n : Fin (B + 1)) (c : Fin 3) : Estimate :=
  if c = 1 then (token gap n).score else if c = 2 ∧ n.val = 0 then exact 1 else exact 0

def Table.output (table : Table) (c : Fin 3) (_ : Fin 1) : Estimate :=
  if c = 0 then table.scale else exact 0

variable {R : Type} [ExpLogField R] {B : Nat} {gap : Rat}

theorem encloses_log (n : Nat) : (exact n).log.Encloses (log (n : R)) := (encloses_natCast n).log

theorem token_n (n : Nat) : (token gap n).n = n := rfl

theorem encloses_token_log (n : Nat) : (token gap n).log.Encloses (log (n : R)) := by
  simpa only [token] using encloses_log n

theorem encloses_root (n : Nat) : (token gap n).root.Encloses (root n : R) := by
  simpa only [token, root] using ((encloses_log (R := R) n).div (encloses_ofNat 2)).exp

theorem encloses_score (n : Nat) : (token gap n).score.Encloses (score (ofRat gap : R) n) := by
  simpa only [token, score, primeWeight, ofRat_neg] using encloses_ite (P := IsPrime n)
    ((encloses_log (R := R) n).div (encloses_root (gap := gap) n)).log (encloses_exact (-gap))

theorem encloses_power (n : Nat) :
    (token gap n).power.Encloses (exp (score (ofRat gap : R) n)) := by
  simpa only [token] using (encloses_score (R := R) (gap := gap) n).exp

theorem encloses_scale : (table B gap).scale.Encloses (scale B : R) := by
  simp only [Table.scale, table, sum_map_eq, scale]
  exact ((encloses_ofNat 2).mul (encloses_sum fun p => (encloses_token_log p).div
    (encloses_root p))).div (encloses_log B)

theorem encloses_mestreNagao (a : Nat → Int) :
    ((table B gap).mestreNagao a).Encloses (mestreNagao B fun n => (a n : R)) := by
  simp only [Table.mestreNagao, table, sum_map_eq, mestreNagao, token_n]
  exact ((encloses_ofNat 1).div (encloses_log B)).mul <| encloses_sum fun p =>
    ((encloses_intCast (a p)).mul (encloses_token_log p)).div (encloses_natCast p)

theorem encloses_unmasked (a : Nat → Int) :
    ((table B gap).unmasked a).Encloses (written B softmax (ofRat gap) fun n => (a n : R)) := by
  rw [written_softmax, Table.unmasked]
  refine encloses_scale.mul ?_
  simp only [table, sum_map_eq, token_n, held, normalised]
  exact .div (encloses_sum fun n => (encloses_power n).mul <| encloses_ite (encloses_ofNat 0) <|
    (encloses_intCast (a n)).div ((encloses_ofNat 2).mul (encloses_root n)))
    (encloses_sum encloses_power)

theorem encloses_bit {P : Prop} [Decidable P] :
    (if P then exact 1 else exact 0).Encloses (if P then 1 else 0 : R) :=
  encloses_ite (encloses_ofNat 1) (encloses_ofNat 0)

theorem encloses_positions (n : Fin (B + 1)) (c : Fin 3) :
    (positions B gap n c).Encloses (Rank.positions B (ofRat gap : R) n c) :=
  encloses_ite (encloses_score n) encloses_bit

theorem encloses_output (c : Fin 3) (j : Fin 1) :
    ((table B gap).output c j).Encloses ((head B).output c j : R) :=
  encloses_ite encloses_scale (encloses_ofNat 0)

end AttnProof.Check.Internal.RankHead
