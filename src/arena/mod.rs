//! Bots as child processes: matches, ratings, the UCC adapters and the conformance runner.
