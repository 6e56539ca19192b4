"""Pictures: built-in drawings, uploads and the Zhipu pipeline."""
