/-! # How many routing keys there are -/
namespace AttnProof.BP

/-- A token's node type, its own index and its neighbour's. -/
abbrev RoutingKey (n : Nat) := Bool × Fin n × Fin n

/-- `bp.routing-keys` (Theorem 9.2).

Some list holds every routing key exactly once, and its length is 2n². -/
theorem routing_keys_are_counted (n : Nat) :
    ∃ keys : List (RoutingKey n), keys.Nodup ∧ (∀ key, key ∈ keys) ∧ keys.length = 2 * n * n := by
  refine ⟨[false, true].flatMap fun kind => (List.finRange n).flatMap fun own =>
    (List.finRange n).map fun neighbour => (kind, own, neighbour), ?_, ?_, ?_⟩
  · have distinct := List.nodup_finRange n
    refine List.pairwise_flatMap.mpr ⟨fun _ _ => List.pairwise_flatMap.mpr
      ⟨fun _ _ => List.pairwise_map.mpr (distinct.imp (by simp)), distinct.imp ?_⟩, ?_⟩
    · simp only [List.mem_map]; grind
    · simp only [List.pairwise_pair, List.mem_flatMap, List.mem_map]; grind
  · rintro ⟨_ | _, _, _⟩ <;> simp
  · simp [List.length_flatMap, List.map_const', Nat.two_mul, Nat.add_mul]

end AttnProof.BP
