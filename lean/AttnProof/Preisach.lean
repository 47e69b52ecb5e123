import AttnProof.Preisach.Claims.Automaton
import AttnProof.Preisach.Claims.BoundedMemory
import AttnProof.Preisach.Claims.Circuit
import AttnProof.Preisach.Claims.Containment
import AttnProof.Preisach.Claims.Diagonals
import AttnProof.Preisach.Claims.Efo
import AttnProof.Preisach.Claims.Feedback
import AttnProof.Preisach.Claims.Ising
import AttnProof.Preisach.Claims.IsingLayer
import AttnProof.Preisach.Claims.Range
import AttnProof.Preisach.Claims.Rate
import AttnProof.Preisach.Claims.Retrieval
import AttnProof.Preisach.Claims.Scan
import AttnProof.Preisach.Claims.Since
import AttnProof.Preisach.Claims.Sinusoid
import AttnProof.Preisach.Claims.Smooth
import AttnProof.Preisach.Claims.Softmax
import AttnProof.Preisach.Claims.Stack
import AttnProof.Preisach.Claims.TuringComplete
import AttnProof.Preisach.Claims.Vector

/-! # Preisach attention: the cited theorems -/
