import AttnProof.Forward.Spec.Network

/-!
# Networks written as terms

A network names its tensors by their places, which is awkward in proofs. A term nests its operands
instead. `Proofs/Term.lean` shows that its network computes its value.
-/
namespace AttnProof.Forward

inductive Term
  | input
  /-- `second`, with `first` as its input. This is how a tensor is used more than once. -/
  | andThen (first second : Term)
  | weight (tensor : Stored)
  | given (values : Array Rat)
  | view (x : Term) (offset : Nat) (axes : List Axis)
  | concat (x y : Term) (count : Nat)
  | unary (function : Unary) (x : Term)
  | binary (function : Binary) (x y : Term)
  | linear (x weight : Term) (inputs outputs : Nat)
  | rowSum (x : Term) (width : Nat)
  | layerNorm (x : Term) (width : Nat) (epsilon : Rat)
  | attention (query key value bias visible : Term) (heads : Heads)

/-- Adds operations to a network, and says which of them makes the result. -/
abbrev Builder := List Operation → List Operation × Nat

def Builder.push (operation : Operation) : Builder := fun network =>
  (network ++ [operation], network.length)

def Builder.bind (first : Builder) (second : Nat → Builder) : Builder := fun network =>
  let made := first network
  second made.2 made.1

namespace Term
open Builder

noncomputable def eval (t : Tensor) : Term → Tensor
  | input => t
  | andThen first second => second.eval (first.eval t)
  | weight tensor => fun i => ofRat (tensor.value i)
  | given values => fun i => ofRat (values.getD i 0)
  | view x offset axes => fun i => x.eval t (offset + place axes i)
  | concat x y count => fun i => if i < count then x.eval t i else y.eval t (i - count)
  | unary function x => fun i => function.apply (x.eval t i)
  | binary function x y => fun i => function.apply (x.eval t i) (y.eval t i)
  | linear x w inputs outputs => Forward.linear inputs outputs (x.eval t) (w.eval t)
  | rowSum x width => Forward.rowSum width (x.eval t)
  | layerNorm x width epsilon => Forward.layerNorm width (ofRat epsilon) (x.eval t)
  | attention query key value bias visible heads => Forward.attention heads (ofRat 1)
      (query.eval t) (key.eval t) (value.eval t) (bias.eval t) (visible.eval t)

/-- `t` is the place of the input. -/
def build (t : Nat) : Term → Builder
  | input => fun network => (network, t)
  | andThen first second => (first.build t).bind fun x => second.build x
  | weight tensor => push (.weight tensor)
  | given values => push (.given values)
  | view x offset axes => (x.build t).bind fun x => push (.view x offset axes)
  | concat x y count => (x.build t).bind fun x => (y.build t).bind fun y => push (.concat x y count)
  | unary function x => (x.build t).bind fun x => push (.unary function x)
  | binary function x y =>
    (x.build t).bind fun x => (y.build t).bind fun y => push (.binary function x y)
  | linear x w inputs outputs =>
    (x.build t).bind fun x => (w.build t).bind fun w => push (.linear x w inputs outputs)
  | rowSum x width => (x.build t).bind fun x => push (.rowSum x width)
  | layerNorm x width epsilon => (x.build t).bind fun x => push (.layerNorm x width epsilon)
  | attention query key value bias visible heads =>
    (query.build t).bind fun query => (key.build t).bind fun key => (value.build t).bind fun value =>
    (bias.build t).bind fun bias => (visible.build t).bind fun visible =>
      push (.attention query key value bias visible heads 1)

/-- The claim that the first entry of a term, whose input is empty, is near `stated`. -/
def claim (term : Term) (stated tolerance : Rat) : Claim :=
  let made := term.build 0 [.given #[]]
  ⟨made.1, [{ operation := made.2, values := #[stated], width := 1, largest := [] }], tolerance⟩

/-- How many entries each operation of a term's network makes. This is only advice. Of two operands
the shorter counts, so rows that a later operation lacks are not computed from there on. -/
def sizes (network : List Operation) : Array Nat :=
  network.foldl (init := #[]) fun sizes operation =>
    let size (k : Nat) := sizes.getD k 0
    sizes.push <| match operation with
      | .weight tensor => tensor.count
      | .given values => values.size
      | .view _ _ axes => axes.foldl (· * ·.size) 1
      | .concat _ y count => count + size y
      | .unary _ x | .layerNorm x .. => size x
      | .binary _ x y => min (size x) (size y)
      | .linear x _ inputs outputs => size x / inputs * outputs
      | .rowSum x width => size x / width
      | .attention query _ _ _ _ heads _ => size query / heads.width * heads.valueWidth
      | _ => 0

end Term
end AttnProof.Forward
