import AttnProof.BP.Claims.RoutingKeys

/-! # The routing keys of the paper's graph of three nodes -/
namespace AttnProof.BP.Examples.RoutingKeys

theorem eighteen_keys :
    ∃ keys : List (RoutingKey 3), keys.Nodup ∧ (∀ key, key ∈ keys) ∧ keys.length = 18 :=
  routing_keys_are_counted 3

end AttnProof.BP.Examples.RoutingKeys
