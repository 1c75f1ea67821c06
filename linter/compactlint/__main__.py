from compactlint.cli import main

main()
