import AttnProof.BP.Spec.Compile
import AttnProof.BP.Spec.Growth

/-! # Runs the proved compiler, and prints its circuit and its bounds as JSON -/
open AttnProof.BP

def leafNumbers : Source → List Nat
  | .zero => [0]
  | .indicator v state => [1, v, state]
  | .entry factor index => [2, factor, index]

def report (shape : GraphShape) (order : List Nat) (states : Nat) : IO Unit := do
  let ⟨circuit, total⟩ := compile shape order
  let gates := circuit.gates.map fun (operation, left, right) => [operation.ctorIdx, left, right]
  let bounds := [inducedWidth shape order, eliminationHeight shape order,
    tokenBound shape order states, layerBound shape order states, growthBound shape order states]
  IO.println s!"\{\"leaves\": {circuit.leaves.map leafNumbers}, \"gates\": {gates}, \
    \"outputs\": {circuit.outputs.flatten}, \"total\": {total}, \"depth\": {circuit.depth}, \
    \"growth\": {circuit.growth?.getD 0}, \"bounds\": {bounds}}"
