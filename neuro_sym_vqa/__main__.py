"""The entry point for `python -m neuro_sym_vqa`, which is how `torchrun` starts the command."""

from neuro_sym_vqa.cli import main

if __name__ == "__main__":
    main()
