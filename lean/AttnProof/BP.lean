import AttnProof.BP.Claims.Activation
import AttnProof.BP.Claims.AndOr
import AttnProof.BP.Claims.BeliefGraph
import AttnProof.BP.Claims.BeliefRound
import AttnProof.BP.Claims.Concepts
import AttnProof.BP.Claims.Construction
import AttnProof.BP.Claims.Copying
import AttnProof.BP.Claims.Depth
import AttnProof.BP.Claims.Efficient
import AttnProof.BP.Claims.Elimination
import AttnProof.BP.Claims.ExactLayer
import AttnProof.BP.Claims.FeedForward
import AttnProof.BP.Claims.Gates
import AttnProof.BP.Claims.Plan
import AttnProof.BP.Claims.RoundLayer
import AttnProof.BP.Claims.Routing
import AttnProof.BP.Claims.RoutingKeys
import AttnProof.BP.Claims.SigmoidTransformer
import AttnProof.BP.Claims.Softmax
import AttnProof.BP.Claims.Stable
import AttnProof.BP.Claims.Symmetry
import AttnProof.BP.Claims.Tape
import AttnProof.BP.Claims.Tree
import AttnProof.BP.Claims.Triangle
import AttnProof.BP.Claims.Update
import AttnProof.BP.RationalNetwork

/-! # Transformers are Bayesian networks: the cited theorems, and their use on a given network -/
