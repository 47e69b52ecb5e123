import AttnProof.LRT.Claims.Classifier
import AttnProof.LRT.Claims.Gaussian
import AttnProof.LRT.Claims.Testing

/-! # Likelihood-ratio tests in context: the cited theorems -/
