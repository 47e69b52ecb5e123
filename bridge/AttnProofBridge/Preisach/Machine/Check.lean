import AttnProofBridge.Preisach.Machine.Internal.Run

/-! # Certificates of a Turing machine's run on one layer of Preisach attention -/
namespace AttnProof.Check
open Preisach.Machines

variable {n k : Nat}

/-- `relays` lists α, β and the weight of each relay of the first level. From one level to the next
the thresholds are multiplied by `ratio`. -/
structure StatedHead where
  input : List Rat
  bias : Rat
  relays : List (Rat × Rat × Rat)
  ratio : Rat
  output : List Rat
  deriving DecidableEq

structure StatedLayer where
  heads : List StatedHead
  W₁ : List (List Rat)
  b₁ : List Rat
  W₂ : List (List Rat)
  b₂ : List Rat
  deriving DecidableEq

structure Machine (n k : Nat) where
  machine : TuringMachine n k
  word : List (Fin k)
  weights : StatedLayer
  /-- How many of the tokens come after the prompt. -/
  generated : Nat
  tokens : List (List Rat)
  /-- The heads' values after the prompt, and after each later token. -/
  values : List (List Rat)
  result : Stacks (n * k) k
  halted : Bool

def statedVec {d : Nat} (entries : List Rat) : Vec Rat d := fun i => entries.getD i 0

def StatedHead.head {d : Nat} (stated : StatedHead) : DeepHead Rat d where
  input := statedVec stated.input
  bias := stated.bias
  levels level := stated.relays.map fun (α, β, weight) =>
    (⟨α * stated.ratio ^ level, β * stated.ratio ^ level⟩, weight)
  output := statedVec stated.output

def StatedLayer.layer {d hidden : Nat} (stated : StatedLayer) : Decoder Rat d hidden where
  heads := stated.heads.map StatedHead.head
  mlp := ⟨fun u => statedVec (stated.W₁.getD u []), statedVec stated.b₁,
    fun c => statedVec (stated.W₂.getD c []), statedVec stated.b₂⟩

/-- The weights are those of the theorems. The tokens and the heads' values are what the layer with
these weights makes of the word's prompt, with any number of levels that is large enough. The result
is the Turing machine's state and tape after half as many steps as there are generated tokens. -/
def Machine.Valid (claim : Machine n k) : Prop :=
  let M := claim.machine
  let layer : Decoder Rat (n * k + 7) (hiddenUnits (n * k) k) := claim.weights.layer
  let last := M.run claim.word (claim.generated / 2)
  layer = M.toStacks.layer Rat ∧
  (∀ N, claim.word.length + (claim.generated + 1) / 2 ≤ N →
    let run := layer.run N (prompt Rat (M.firstControl claim.word) claim.word.tail)
    claim.tokens = (run claim.generated).map List.ofFn ∧
    claim.values =
      (List.range (claim.generated + 1)).map fun t => layer.heads.map (·.value N (run t))) ∧
  M.Represents claim.result last ∧ claim.halted = M.halted last

/-- The weights of the theorems, as a certificate lists them. -/
def StatedLayer.of (M : StackMachine n k) : StatedLayer :=
  let mlp := M.mlp Rat
  { heads := (M.layer Rat).heads.map fun head =>
      ⟨List.ofFn head.input, head.bias, (head.levels 0).map fun (r, weight) => (r.α, r.β, weight),
        1 / (base k : Rat), List.ofFn head.output⟩
    W₁ := List.ofFn fun u => List.ofFn (mlp.W₁ u), b₁ := List.ofFn mlp.b₁
    W₂ := List.ofFn fun c => List.ofFn (mlp.W₂ c), b₂ := List.ofFn mlp.b₂ }

private theorem StatedLayer.layer_of (M : StackMachine n k) : (of M).layer = M.layer Rat := by
  have vec {d : Nat} (x : Vec Rat d) : statedVec (List.ofFn x) = x := by funext i; simp [statedVec]
  have row {d : Nat} (rows : Fin d → List Rat) (i : Fin d) :
      (List.ofFn rows).getD i [] = rows i := by simp
  have levels := funext (Internal.stackLevel_scaled k)
  simp only [layer, of, StackMachine.layer, List.map_cons, List.map_nil, StatedHead.head, vec, row,
    List.map_map, leftHead, rightHead]
  congr <;> exact levels

def Machine.checkRun (claim : Machine n k) : Bool :=
  let M := claim.machine.toStacks
  let start := claim.machine.firstControl claim.word
  let last := M.run start claim.word.tail (claim.generated / 2)
  claim.tokens = (Internal.expectedTokens M start claim.word.tail claim.generated).map List.ofFn &&
  claim.values = Internal.expectedValues M start claim.word.tail claim.generated &&
  claim.result.state = last.state && claim.result.left = last.left &&
  claim.result.right = last.right && claim.halted = M.halted last

def Machine.check (claim : Machine n k) : Bool :=
  claim.checkRun && claim.weights = StatedLayer.of claim.machine.toStacks

/-- A run that the checker accepts is the run of the proved layer, and of the Turing machine. -/
theorem Machine.check_sound {claim : Machine n k} : claim.check = true → claim.Valid := by
  simp only [check, checkRun, Bool.and_eq_true, decide_eq_true_eq, and_assoc]
  intro ⟨tokens, values, state, left, right, halted, weights⟩
  have represents := represents_run claim.machine claim.word (claim.generated / 2)
  simp only [Valid, weights, StatedLayer.layer_of]
  refine ⟨trivial, fun N deep => ?_, ?_, halted.trans represents.halted⟩
  · have deep : claim.word.tail.length + (claim.generated + 1) / 2 ≤ N := by
      rw [List.length_tail]; omega
    exact ⟨by rw [tokens, Internal.expectedTokens_eq _ _ _ deep],
      by rw [values, Internal.expectedValues_eq _ _ _ deep]⟩
  · rwa [TuringMachine.Represents, state, left, right]

end AttnProof.Check
