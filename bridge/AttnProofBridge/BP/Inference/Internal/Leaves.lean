import AttnProof.BP.Proofs.RoundedLeaves
import AttnProofBridge.BP.Inference.Internal.Tokens
import AttnProofBridge.BP.Model.Internal.Logs

/-! # Each leaf holds its table entry or its weight of evidence, up to rounding -/
namespace AttnProof.Check.Internal
open BP Wiring Lean.Grind

/-- No leaf may hold a larger logarithm. -/
def largestLog : Nat := 1000000000

/-- What makes the largest of these weights 1, as it is in the prompt. -/
def unitScale (row : List Rat) : Rat :=
  let largest := row.foldl max 0
  if 0 < largest then largest⁻¹ else 1

def leafValue (tables : SkipList (SkipList Rat)) (likelihoods : SkipList (List Rat)) :
    BP.Source → Rat
  | .zero => 0
  | .indicator v state =>
    let row := (likelihoods.get? v).getD []
    row.getD state 0 * unitScale row
  | .entry f i => entryIn tables f i

def standsFor (gap value : Rat) (number : LogNumber Rat) : Bool :=
  if value = 0 then !number.nonzero && number.log = 0 else
  number.nonzero && abs number.log ≤ largestLog &&
    (value = 1 && number.log = 0 || nearLog value number.log gap ||
      0 < value && (logOf value).any (·.within gap number.log))

def validLeaves (graph : FactorGraph Rat) (likelihoods : List (List Rat)) (leaves : List BP.Source)
    (numbers : List (LogNumber Rat)) (gap : Rat) : Bool :=
  let tables := entryTables graph
  let rows := SkipList.ofList likelihoods
  0 ≤ gap && numbers.length == leaves.length &&
    (leaves.zip numbers).all fun (leaf, number) => standsFor gap (leafValue tables rows leaf) number

variable {R : Type} [ExpLogField R] {graph : FactorGraph Rat} {likelihoods : List (List Rat)}
  {gap : Rat}

theorem unitScale_pos (row : List Rat) : 0 < unitScale row := by
  simp only [unitScale]
  split
  · exact Rat.inv_pos.mpr ‹_›
  · decide

/-- The evidence as the prompt holds it. -/
def scaled (likelihoods : List (List Rat)) : SoftEvidence Rat :=
  fun v state => (likelihoods.getD v []).getD state 0 * unitScale (likelihoods.getD v [])

theorem ofRat_leafValue (leaf : BP.Source) :
    ofRat (leafValue (entryTables graph) (.ofList likelihoods) leaf) =
      leaf.softValue graph.embed fun v state => (ofRat (scaled likelihoods v state) : R) := by
  cases leaf with
  | zero => exact ofRat_zero
  | indicator => simp only [leafValue, SkipList.get?_ofList]; rfl
  | entry => rw [leafValue, entryIn_entryTables, Source.softValue, embed_entry]

theorem standsFor_sound {value : Rat} {number : LogNumber Rat} (nonneg : 0 ≤ gap)
    (stands : standsFor gap value number) : abs number.log ≤ largestLog ∧
      (embedNumber number).Beside (ofRat gap : R) (.ofValue (ofRat value)) := by
  obtain ⟨stated, flag⟩ := number
  have nonneg := (ofRat_nonneg (R := R)).mpr nonneg
  unfold standsFor at stands
  split at stands <;> simp only [Bool.and_eq_true, Bool.or_eq_true, Bool.not_eq_true',
    decide_eq_true_eq, Option.any_eq_true] at stands
  next zero =>
    obtain ⟨rfl, rfl⟩ := stands
    rw [zero, embedNumber, ofRat_zero, LogNumber.ofValue, if_pos rfl]
    exact ⟨by decide +kernel, .refl nonneg⟩
  obtain ⟨⟨rfl, small⟩, near⟩ := stands
  have ⟨positive, close⟩ : 0 < value ∧ abs (log (ofRat value : R) - ofRat stated) ≤ ofRat gap := by
    obtain (⟨rfl, rfl⟩ | quick) | ⟨positive, _, made, within⟩ := near
    · rw [ofRat_one, log_one, ofRat_zero]
      exact ⟨by decide, (LogNumber.Beside.refl (a := ⟨0, true⟩) nonneg).2⟩
    · exact nearLog_sound quick
    · exact ⟨positive, (logOf_contains positive made).abs_sub_le within⟩
  rw [LogNumber.ofValue, if_neg (Std.ne_of_lt (ofRat_pos.mpr positive)).symm]
  refine ⟨small, rfl, ?_⟩
  clear near small positive ‹¬value = 0›
  simp only [embedNumber, abs_le] at close ⊢
  grind

theorem validLeaves_sound {leaves : List BP.Source} {numbers : List (LogNumber Rat)}
    (valid : validLeaves graph likelihoods leaves numbers gap) :
    numbers.length = leaves.length ∧ ∀ i, abs (numbers.getD i ⟨0, false⟩).log ≤ largestLog ∧
      (embedNumber (numbers.getD i ⟨0, false⟩)).Beside (ofRat gap : R) (.ofValue
        ((leaves.getD i .zero).softValue graph.embed fun v state =>
          ofRat (scaled likelihoods v state))) := by
  simp only [validLeaves, Bool.and_eq_true, decide_eq_true_eq, beq_iff_eq,
    List.all_eq_true] at valid
  obtain ⟨⟨nonneg, each⟩, all⟩ := valid
  refine ⟨each, fun i => ?_⟩
  rw [← ofRat_leafValue]
  refine standsFor_sound nonneg ?_
  by_cases isLeaf : i < leaves.length
  · exact all (leaves.getD i .zero, numbers.getD i ⟨0, false⟩)
      (List.mem_of_getElem? (i := i) (by simp [isLeaf, each]))
  · simp [isLeaf, each, leafValue, standsFor]

end AttnProof.Check.Internal
