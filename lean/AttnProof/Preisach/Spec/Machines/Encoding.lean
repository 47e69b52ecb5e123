import AttnProof.Foundation.Matrix
import AttnProof.Preisach.Spec.Machines.TwoStack

/-!
# How a word enters the layer, and how states and stacks are read from it

A step takes two tokens. The first carries a peak for each push, and in the second each stack's
signal is back at rest, at -B^(-depth) with B = 2k + 1.
-/
namespace AttnProof.Preisach.Machines

variable {R : Type} [OrderedField R] {n k : Nat}

/-- Names for the coordinates of a vector. `tops` is where the heads write; tokens leave it 0. -/
structure Slots (R : Type) [OrderedField R] where
  tops : R := 0
  phase : R := 0
  halt : R := 0
  leftSignal : R := 0
  rightSignal : R := 0
  leftScale : R := 0
  rightScale : R := 0
  state : Nat → R := fun _ => 0

def Slots.vec (x : Slots R) : Vec R (n + 7) := fun c =>
  match c.val with
  | 0 => x.tops
  | 1 => x.phase
  | 2 => x.halt
  | 3 => x.leftSignal
  | 4 => x.rightSignal
  | 5 => x.leftScale
  | 6 => x.rightScale
  | q + 7 => x.state q

def haltSlot : Fin (n + 7) := ⟨2, by omega⟩

def oneHot (q i : Nat) : R := if i = q then 1 else 0

def base (k : Nat) : Nat := 2 * k + 1

/-- B^(-depth). -/
def scale (k depth : Nat) : R := (1 / (base k : R)) ^ depth

/-- The symbols count from 1, and 0 stands for an empty stack. -/
def code : Option (Fin k) → Nat
  | none => 0
  | some a => a + 1

def ofCode (k y : Nat) : Option (Fin k) :=
  if h : 0 < y ∧ y ≤ k then some ⟨y - 1, by omega⟩ else none

/-- How many relays of a level record that `a` lies on `below`: between 1 and 2k. -/
def digit (a : Fin k) (below : Option (Fin k)) : Nat := k + code (some a) - code below

/-- The stack in the first `N` levels, read from nothing but how many relays of each are on. -/
def readStack (k : Nat) (states : Nat → List Bool) : (N : Nat) → List (Fin k)
  | 0 => []
  | N + 1 =>
    let below := readStack k states N
    let on := (states N).count true
    if on = 0 then below else (ofCode k (code below.head? + on - k)).toList ++ below

/-- An operation's signal, in units of its stack's scale. -/
def Op.signal : Op k → Option (Fin k) → R
  | push a, top => (digit a top : R) / (base k : R)
  | pop, some _ => -(base k : R)
  | _, _ => -1

/-- The factor by which an operation changes its stack's scale. -/
def Op.rescale : Op k → Option (Fin k) → R
  | push _, _ => 1 / (base k : R)
  | pop, some _ => (base k : R)
  | _, _ => 1

/-- The first token of a step, from the tops `a`, `b` and scales `s`, `t` of the two stacks. -/
def acting (action : Fin n × Op k × Op k) (halted : Bool) (a b : Option (Fin k)) (s t : R) :
    Slots R where
  state := oneHot action.1
  phase := 1
  halt := if halted then 1 else 0
  leftSignal := action.2.1.signal a * s
  rightSignal := action.2.2.signal b * t
  leftScale := action.2.1.rescale a * s
  rightScale := action.2.2.rescale b * t

def resting (q : Nat) (s t : R) : Slots R :=
  { state := oneHot q, leftSignal := -s, rightSignal := -t, leftScale := s, rightScale := t }

/-- The token between two steps. Of the stacks it knows only the depths. -/
def restToken (k : Nat) (q : Fin n) (left right : Nat) : Vec R (n + 7) :=
  (resting q (scale k left) (scale k right)).vec

/-- Pushes the word on the right stack, last symbol first, in two tokens a symbol. -/
def prompt (R : Type) [OrderedField R] (start : Fin n) : List (Fin k) → List (Vec R (n + 7))
  | [] => [restToken k start 0 0]
  | a :: rest => prompt R start rest ++
    [(acting (start, .keep, .push a) false none rest.head? (scale k 0) (scale k rest.length)).vec,
      restToken k start 0 (rest.length + 1)]

end AttnProof.Preisach.Machines
