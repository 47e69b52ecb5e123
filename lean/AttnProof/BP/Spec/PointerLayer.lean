/-! # Layers in which each token reads two others at fixed places -/
namespace AttnProof.BP

variable {α β : Type} {n : Nat}

/-- Token `i` becomes any function of itself and of the tokens `left i` and `right i`. -/
structure PointerLayer (α : Type) (n : Nat) where
  left : Fin n → Fin n
  right : Fin n → Fin n
  update : Fin n → α → α → α → α

def PointerLayer.apply (layer : PointerLayer α n) (x : Fin n → α) : Fin n → α :=
  fun i => layer.update i (x i) (x (layer.left i)) (x (layer.right i))

def runPointerLayers (layers : List (PointerLayer α n)) (x : Fin n → α) : Fin n → α :=
  layers.foldl (fun x layer => layer.apply x) x

/-- Inputs that agree on the tokens of `seen` have the same result. -/
def DependsOnlyOn (f : (Fin n → α) → β) (seen : List (Fin n)) : Prop :=
  ∀ x y, (∀ j ∈ seen, x j = y j) → f x = f y

end AttnProof.BP
