import Demo.Basic
import Demo.Examples
