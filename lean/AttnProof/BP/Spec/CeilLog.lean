/-! # The logarithm to base 2, rounded up -/
namespace AttnProof.BP

/-- ⌈log₂ k⌉. `ceil_log_is_least` says that it is the least `e` with `k ≤ 2 ^ e`. -/
def ceilLog2 (k : Nat) : Nat := if k ≤ 1 then 0 else (k - 1).log2 + 1

end AttnProof.BP
