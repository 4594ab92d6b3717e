"""The step verifier: do these premises give this conclusion, and does it need them all?"""
