import AttnProof.Symbols.Spec.Token

/-! # Injective renamings of lists of tokens -/
namespace AttnProof.Symbols

variable {Fixed Name Other α β γ : Type} {f : Name → Other}

theorem mapIdx_map (xs : List α) (g : α → β) (h : Nat → β → γ) :
    (xs.map g).mapIdx h = xs.mapIdx fun i x => h i (g x) :=
  List.ext_getElem (by simp) (by simp)

theorem mem_map_injective (injective : f.Injective) {name : Name} {names : List Name} :
    f name ∈ names.map f ↔ name ∈ names := by
  simp [injective.eq_iff]

theorem name?_rename (token : Token Fixed Name) : (token.rename f).name? = token.name?.map f := by
  cases token <;> rfl

theorem erase_rename (tokens : List (Token Fixed Name)) :
    rename (fun _ => ()) (rename f tokens) = rename (fun _ => ()) tokens := by
  rw [rename, rename, List.map_map]
  exact List.map_congr_left fun token _ => by cases token <;> rfl

variable [DecidableEq Name]

theorem mem_symbolsOf {name : Name} {tokens : List (Token Fixed Name)} :
    name ∈ symbolsOf tokens ↔ .symbol name ∈ tokens := by
  have named (token : Token Fixed Name) : token.name? = some name ↔ token = .symbol name := by
    cases token <;> simp [Token.name?]
  simp [symbolsOf, named]

variable [DecidableEq Other]

theorem eraseDups_map (injective : f.Injective) :
    ∀ names : List Name, (names.map f).eraseDups = names.eraseDups.map f
  | [] => rfl
  | name :: rest => by
    have same : ((fun other => !other == f name) ∘ f) = fun other => !other == name :=
      funext fun other => congrArg not (decide_eq_decide.mpr injective.eq_iff)
    have := List.length_filter_le (fun other => !other == name) rest
    rw [List.map_cons, List.eraseDups_cons, List.eraseDups_cons, List.filter_map, same,
      eraseDups_map injective (rest.filter _), List.map_cons]
termination_by names => names.length

theorem symbolsOf_rename (injective : f.Injective) (tokens : List (Token Fixed Name)) :
    symbolsOf (rename f tokens) = (symbolsOf tokens).map f := by
  simp only [symbolsOf, ← eraseDups_map injective, rename, List.filterMap_map, List.map_filterMap,
    Function.comp_def, name?_rename]

end AttnProof.Symbols
