import AttnProofBridge.Core.Kind
import AttnProofBridge.Core.Read.Parse
import AttnProofBridge.Core.Source.Packed

/-!
# A paper's checker, as a program

`check FILE` prints a verdict as one line of JSON, and exits with 0 (accepted), 1 (refused) or
2 (malformed). `kernel FILE` prints a Lean file that proves the certificate if it is right. A file
that is malformed, or that meets an objection, gets the same verdict from both commands. If a
certificate is too large for the kernel, `kernel` alone calls it malformed, and names the limit.
-/
namespace AttnProof.Command
open Read

inductive Verdict | accepted | refused | malformed

/-- Print the verdict and give its exit code. `format` and `theorem` are null until known. -/
def report (verdict : Verdict) (kind : Option Kind) (message : String) : IO UInt32 := do
  let (word, code) : String × UInt32 := match verdict with
    | .accepted => ("accepted", 0)
    | .refused => ("refused", 1)
    | .malformed => ("malformed", 2)
  let known (text : Kind → String) := (kind.map (quote ∘ text)).getD "null"
  IO.println s!"\{\"verdict\": {quote word}, \"format\": {known (·.format)}, \
    \"theorem\": {known (·.soundness.toString)}, \"message\": {quote message}}"
  return code

def kindOf (kinds : List Kind) (root : Node) : Except String Kind := do
  let formatNode ← root.field "format"
  let format ← formatNode.string
  let candidates := kinds.filter (·.format == format)
  let some newest := (candidates.map (·.version)).max?
    | formatNode.fail s!"unknown format {excerpt format}; \
        this checker reads {", ".intercalate (kinds.map (·.format)).eraseDups}"
  let versionNode ← root.field "version"
  let version ← versionNode.natural
  let some kind := candidates.find? (·.version == version)
    | versionNode.fail <| if version < newest then s!"unknown version {version} of {format}" else
      s!"version {version} of {format} is newer than this checker, which reads version {newest}"
  return kind

/-- Run `action` on the certificate in the file, unless there is already a verdict. -/
def withCertificate (kinds : List Kind) (path : String)
    (action : Kind → Certificate → IO UInt32) : IO UInt32 := do
  let bytes ← (IO.FS.readBinFile path).toBaseIO
  let unreadable (error : IO.Error) := s!"cannot read the file: {error}".replace "\n " ","
  match bytes.mapError unreadable >>= Json.parse with
  | .error message => report .malformed none message
  | .ok json =>
    match kindOf kinds ⟨.root, json⟩ with
    | .error message => report .malformed none message
    | .ok kind =>
      match kind.read ⟨.root, json⟩ with
      | .error message => report .malformed kind message
      | .ok certificate =>
        if let some message := certificate.objection then report .refused kind message
        else action kind certificate

def check (kind : Kind) (certificate : Certificate) : IO UInt32 :=
  if certificate.check () then report .accepted kind (certificate.summary ())
  else report .refused kind ((certificate.fault ()).getD "the proved checker returned false")

def kernel (kind : Kind) (certificate : Certificate) : IO UInt32 := do
  if let some reason := certificate.beyondKernel then return ← report .malformed kind reason
  IO.print (Source.file kind.module kind.soundness kind.tactic (certificate.source ()))
  return 0

/-- The whole program, for certificates of these kinds. -/
def run (kinds : List Kind) : List String → IO UInt32
  | ["check", path] => withCertificate kinds path check
  | ["kernel", path] => withCertificate kinds path kernel
  | _ => do
    IO.eprintln "usage: (check | kernel) FILE"
    return 64

end AttnProof.Command
