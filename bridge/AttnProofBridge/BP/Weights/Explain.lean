import AttnProofBridge.BP.Weights.Read
import AttnProofBridge.Core.Explain.Words

/-! # What to say of a weights certificate -/
namespace AttnProof.Explain
open Check Read

def wrongTensorNames (file : WeightsFile) : Option String :=
  let expected := (namedTensors .constructed).map (·.1)
  let complain (what : String) (names : List String) : Option String :=
    if names.isEmpty then none
    else s!"{what} tensor{if names.length == 1 then "" else "s"} {listing names}"
  together [complain "missing" (expected.removeAll file.names),
    complain "extra" (file.names.removeAll expected)]

private def wrongTensor (name : String) (stated right : Rows) : Option String :=
  let shape (rows : Rows) := s!"{rows.length}x{(rows.headD []).length}"
  if shape stated != shape right then
    s!"{name} has shape {shape stated}, the construction has {shape right}"
  else
    let wrong := (stated.zip right).zipIdx.flatMap fun ((stated, right), row) =>
      (stated.zip right).zipIdx.filterMap fun ((stated, right), column) =>
        if stated = right then none else some
          s!"row {row}, column {column} is {versus stated "the construction has" right}"
    wrong.head?.map fun first =>
      let others := if wrong.length == 1 then "" else s!" (the first of {wrong.length} that differ)"
      s!"{name}, {first}{others}"

def weightsFault (weights : Weights) : Option String :=
  let right := Weights.constructed
  let sharpness := if weights.sharpness = right.sharpness then none
    else some s!"the sharpness is {versus weights.sharpness "the construction has" right.sharpness}"
  together <| sharpness :: ((namedTensors weights).zip (namedTensors right)).map
    fun ((name, stated), _, right) => wrongTensor name stated right

def weightsSummary (weights : Weights) : String :=
  let tensors := namedTensors weights
  let entries := (tensors.map (·.2.flatten.length)).sum
  s!"{count tensors.length "tensor"}, {count entries "weight"} and sharpness \
    {decimal weights.sharpness}, all exactly as constructed"

end AttnProof.Explain
