from deepweave.cli import main

main()
