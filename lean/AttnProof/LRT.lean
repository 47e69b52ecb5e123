import AttnProof.LRT.Claims.Classifier
import AttnProof.LRT.Claims.DotProduct
import AttnProof.LRT.Claims.Episodes
import AttnProof.LRT.Claims.Gaussian
import AttnProof.LRT.Claims.Recovery
import AttnProof.LRT.Claims.Testing

/-! # Likelihood-ratio tests in context: the cited theorems -/
