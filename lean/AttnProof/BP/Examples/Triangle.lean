import AttnProof.BP.Claims.Triangle

/-! # The triangle after ten rounds -/
namespace AttnProof.BP.Examples.Triangle

theorem after_ten_rounds : triangle.belief [] 10 0 1 = 128 / 129 :=
  (triangle_never_settles 9).2.trans (by decide +kernel)

end AttnProof.BP.Examples.Triangle
