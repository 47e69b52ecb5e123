import AttnProofBridge.Core.Command
import AttnProofBridge.Forward.Explain

/-!
# A checker of forward passes, as a program

Its commands are those of the core, and two more. `read FILE` only reads the certificate and its
weights. `layers FILE` prints how far each stored activation is from its enclosure. While it works,
it writes lines `progress PERCENT BITS` to standard error.
-/
namespace AttnProof.Forward
open Read

/-- A kind of certificate whose weights are in a file beside it. Its version is 1. -/
structure FileKind where
  format : String
  /-- The theorem that says what acceptance means. -/
  soundness : Lean.Name
  read : Node → ExceptT String IO Job

private def FileKind.toKind (kind : FileKind) : Kind :=
  { kind with version := 1, module := .anonymous, read := fun _ => throw "its weights are in a file" }

private def Departure.json (layer : Departure) : String :=
  s!"\{\"name\": {quote layer.name}, \"distance\": {Explain.decimal layer.distance}, \
    \"size\": {Explain.decimal layer.size}}"

private def FileKind.run (kind : FileKind) (command : String) (root : Node) : IO UInt32 := do
  let report (verdict : Command.Verdict) := Command.report verdict kind.toKind
  if command == "kernel" then
    return ← report .malformed "a forward pass is checked by the compiled checker only"
  let job ← match (← (kind.read root).run) >>= fun job => job.withinLimits *> pure job with
    | .ok job => pure job
    | .error message => return ← report .malformed message
  if command == "read" then return ← report .refused "it was only read"
  if let some objection := job.objection then return ← report .refused objection
  let attempt ← job.decide
  if command == "layers" && attempt.result.isOk then
    let layers := ", ".intercalate (attempt.departures.toList.map (·.json))
    IO.println s!"\{\"verdict\": \"compared\", \"layers\": [{layers}]}"
    return 0
  let accepted := attempt.result.toOption.any (·.verdict = .accepted)
  report (if accepted then .accepted else .refused) (attempt.message job.subject)

/-- The whole program. Certificates of `others` go to the core's commands. -/
def run (kinds : List FileKind) (others : List Kind) (arguments : List String) : IO UInt32 := do
  let all := kinds.map (·.toKind) ++ others
  if let [command, path] := arguments then
    if let .ok bytes ← (IO.FS.readBinFile path).toBaseIO then
      if let .ok json := Json.parse bytes then
        if let .ok found := Command.kindOf all ⟨.root, json⟩ then
          if let some kind := kinds.find? (·.format == found.format) then
            return ← kind.run command ⟨.root, json⟩
  Command.run all arguments

end AttnProof.Forward
