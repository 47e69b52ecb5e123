import AttnProof.BP.Claims.Activation
import AttnProof.BP.Claims.AndOr
import AttnProof.BP.Claims.BeliefRound
import AttnProof.BP.Claims.Concepts
import AttnProof.BP.Claims.Construction
import AttnProof.BP.Claims.Copying
import AttnProof.BP.Claims.Depth
import AttnProof.BP.Claims.Elimination
import AttnProof.BP.Claims.FeedForward
import AttnProof.BP.Claims.Gates
import AttnProof.BP.Claims.Plan
import AttnProof.BP.Claims.Routing
import AttnProof.BP.Claims.SigmoidTransformer
import AttnProof.BP.Claims.Softmax
import AttnProof.BP.Claims.Symmetry
import AttnProof.BP.Claims.Tree
import AttnProof.BP.Claims.Update
import AttnProof.LRT.Claims.Classifier
import AttnProof.LRT.Claims.Gaussian
import AttnProof.LRT.Claims.Testing
import AttnProof.Preisach.Claims.Automaton
import AttnProof.Preisach.Claims.Containment
import AttnProof.Preisach.Claims.Efo
import AttnProof.Preisach.Claims.Ising
import AttnProof.Preisach.Claims.Range
import AttnProof.Preisach.Claims.Rate
import AttnProof.Preisach.Claims.Retrieval
import AttnProof.Preisach.Claims.Scan
import AttnProof.Preisach.Claims.Since
import AttnProof.Preisach.Claims.Stack
import AttnProof.Preisach.Claims.TuringComplete
import AttnProof.Preisach.Claims.Vector
import AttnProof.Rank.Claims.Construction
import AttnProof.Rank.Claims.Traces
import AttnProof.Symbols.Claims.Decoding
import AttnProof.Symbols.Claims.Invariance
import AttnProof.Symbols.Claims.Judge
import AttnProof.Symbols.Claims.Plain
import AttnProof.Foundation.Real

/-!
# attnproof

The cited theorems are under each paper's `Claims/`, and the definitions they are about under its
`Spec/`. This module imports all of them, with the real numbers.
-/
