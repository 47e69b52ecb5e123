import AttnProof.BP.Spec.CeilLog

/-!
# The induced width of an elimination order, and what a prompt may cost

Two variables are neighbours in the *primal graph* if some table mentions both. To eliminate a
variable is to join its neighbours to each other and remove it. No compiler is mentioned here.
-/
namespace AttnProof.BP

/-- The number of states of each variable, and the scope of each factor. -/
abbrev GraphShape := List Nat × List (List Nat)

/-- A graph, with each edge listed in both directions. Loops and repeats mean nothing. -/
abbrev Arcs := List (Nat × Nat)

def clique (vertices : List Nat) : Arcs := vertices.flatMap fun a => vertices.map fun b => (a, b)

def primalGraph (shape : GraphShape) : Arcs := shape.2.flatMap clique

/-- The neighbours of `v` among the `n` vertices. -/
def Arcs.neighbours (edges : Arcs) (n v : Nat) : List Nat :=
  (List.range n).filter fun u => u ≠ v ∧ (v, u) ∈ edges

def Arcs.eliminate (edges : Arcs) (n v : Nat) : Arcs :=
  clique (edges.neighbours n v) ++ edges.filter fun edge => edge.1 ≠ v ∧ edge.2 ≠ v

def Arcs.width (edges : Arcs) (n : Nat) : List Nat → Nat
  | [] => 0
  | v :: rest => max (edges.neighbours n v).length ((edges.eliminate n v).width n rest)

/-- The most neighbours that a variable has when its turn comes. -/
def inducedWidth (shape : GraphShape) (order : List Nat) : Nat :=
  (primalGraph shape).width shape.1.length order

/-- `below u` is the length of the longest chain so far that leads to `u`. -/
def Arcs.height (edges : Arcs) (n : Nat) (below : Nat → Nat) : List Nat → Nat
  | [] => 0
  | v :: rest =>
    let around := edges.neighbours n v
    let level := below v + 1
    max level ((edges.eliminate n v).height n
      (fun u => if u ∈ around then max (below u) level else below u) rest)

/-- The height of the elimination tree: the most variables in a chain in which each, when its turn
comes, is a neighbour of the next. -/
def eliminationHeight (shape : GraphShape) (order : List Nat) : Nat :=
  (primalGraph shape).height shape.1.length (fun _ => 0) order

/-- `order` names each variable once. There is a variable, each has from 1 to `states` states, and
the scopes name no others. -/
structure Compilable (shape : GraphShape) (order : List Nat) (states : Nat) : Prop where
  each_once : order.Perm (List.range shape.1.length)
  nonempty : 0 < shape.1.length
  sizes : ∀ size ∈ shape.1, 0 < size ∧ size ≤ states
  declared : ∀ scope ∈ shape.2, ∀ v ∈ scope, v < shape.1.length

/-- 8 (n + m) K^(w+1), for n variables of at most K states, m factors and induced width w. -/
def tokenBound (shape : GraphShape) (order : List Nat) (states : Nat) : Nat :=
  8 * (shape.1.length + shape.2.length) * states ^ (inducedWidth shape order + 1)

/-- min (2n + m, (h + 1) (⌈log₂ (n + m)⌉ + 1)) · (w + 2) (⌈log₂ K⌉ + 1), where h is the height of
the elimination tree. -/
def layerBound (shape : GraphShape) (order : List Nat) (states : Nat) : Nat :=
  min (2 * shape.1.length + shape.2.length)
      ((eliminationHeight shape order + 1) * (ceilLog2 (shape.1.length + shape.2.length) + 1)) *
    ((inducedWidth shape order + 2) * (ceilLog2 states + 1))

/-- As a polynomial in the leaves, no token has a degree above n + m. -/
def growthBound (shape : GraphShape) (order : List Nat) (states : Nat) : Nat :=
  (shape.1.length + shape.2.length) * (layerBound shape order states + 1)

end AttnProof.BP
