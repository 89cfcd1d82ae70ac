"""Run folders: safetensors, Parquet and JSON, written all or nothing. docs/runs.md gives the format."""
