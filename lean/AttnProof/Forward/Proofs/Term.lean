import AttnProof.Forward.Terms.Term

/-! # The network of a term computes the term's value -/
namespace AttnProof.Forward

variable {network later : List Operation} {k : Nat} {s t : Tensor}

private noncomputable def tensors (network : List Operation) : List Tensor :=
  network.foldl (fun made operation => made ++ [operation.apply (tensorAt made)]) []

private theorem foldl_grows (network : List Operation) (made : List Tensor) :
    ∃ more, more.length = network.length ∧
      network.foldl (fun made operation => made ++ [operation.apply (tensorAt made)]) made =
        made ++ more := by
  induction network generalizing made with
  | nil => exact ⟨[], rfl, (List.append_nil _).symm⟩
  | cons operation rest ih =>
    obtain ⟨more, length, same⟩ := ih (made ++ [operation.apply (tensorAt made)])
    exact ⟨operation.apply (tensorAt made) :: more, by simp [length], by simp [same]⟩

/-- Operation `k` makes `t`, whatever is added to the network. -/
private def Makes (network : List Operation) (k : Nat) (t : Tensor) : Prop :=
  ∀ whole, network <+: whole → forward whole k = t

private theorem Makes.now (makes : Makes network k t) : forward network k = t :=
  makes _ (List.prefix_refl _)

private theorem Makes.still (makes : Makes network k t) (grown : network <+: later) :
    Makes later k t :=
  fun whole further => makes whole (grown.trans further)

private def Builds (network : List Operation) (builder : Builder) (t : Tensor) : Prop :=
  network <+: (builder network).1 ∧ Makes (builder network).1 (builder network).2 t

private theorem Builds.push {operation : Operation} (same : operation.apply (forward network) = t) :
    Builds network (.push operation) t := by
  refine ⟨List.prefix_append .., ?_⟩
  rintro _ ⟨rest, rfl⟩
  have length : (tensors network).length = network.length := by
    obtain ⟨more, length, same⟩ := foldl_grows network []
    rw [tensors, same, List.nil_append, length]
  obtain ⟨more, -, grown⟩ := foldl_grows rest (tensors network ++ [operation.apply (forward network)])
  have whole : forward (network ++ [operation] ++ rest) =
      tensorAt (tensors network ++ [operation.apply (forward network)] ++ more) := by
    rw [← grown, forward, List.foldl_append, List.foldl_append]
    rfl
  show forward (network ++ [operation] ++ rest) network.length = t
  rw [whole, same, ← length]
  simp [tensorAt]

private theorem Builds.bind {first : Builder} {second : Nat → Builder}
    (builds : Builds network first s)
    (next : ∀ later k, network <+: later → Makes later k s → Builds later (second k) t) :
    Builds network (first.bind second) t :=
  have rest := next _ _ builds.1 builds.2
  ⟨builds.1.trans rest.1, rest.2⟩

private theorem Term.builds (term : Term) (input : Makes network k t) :
    Builds network (term.build k) (term.eval t) := by
  induction term generalizing network k t with
  | input => exact ⟨List.prefix_refl _, input⟩
  | andThen _ _ first second => exact (first input).bind fun _ _ _ x => second x
  | weight | given => exact .push rfl
  | view _ _ _ ih | unary _ _ ih | rowSum _ _ ih | layerNorm _ _ _ ih =>
    exact (ih input).bind fun _ _ _ x => .push (by simp only [Operation.apply, eval, x.now])
  | concat _ _ _ left right | binary _ _ _ left right | linear _ _ _ _ left right =>
    refine (left input).bind fun _ _ a x => (right (input.still a)).bind fun _ _ b y => .push ?_
    simp only [Operation.apply, eval, x _ b, y.now]
  | attention _ _ _ _ _ _ query key value bias visible =>
    refine (query input).bind fun _ _ a query => (key (input.still a)).bind fun _ _ b key =>
      (value (input.still (a.trans b))).bind fun _ _ c value =>
      (bias (input.still ((a.trans b).trans c))).bind fun _ _ d bias =>
      (visible (input.still (((a.trans b).trans c).trans d))).bind fun _ _ e visible => .push ?_
    simp only [Operation.apply, eval, query _ (b.trans (c.trans (d.trans e))),
      key _ (c.trans (d.trans e)), value _ (d.trans e), bias _ e, visible.now]

/-- For a term whose first entry is `value`, whatever its input, the claim says what it should. -/
theorem Term.claim_valid {term : Term} {value : Real} (first : ∀ t, term.eval t 0 = value)
    (stated tolerance : Rat) :
    (term.claim stated tolerance).Valid ↔ abs (value - ofRat stated) ≤ ofRat tolerance := by
  have empty : Builds [] (.push (.given #[])) _ := .push rfl
  have same : forward (term.build 0 [.given #[]]).1 (term.build 0 [.given #[]]).2 0 = value :=
    (congrFun (term.builds empty.2).2.now 0).trans (first _)
  simp [Claim.Valid, claim, Output.Holds, same]

end AttnProof.Forward
