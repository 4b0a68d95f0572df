from ntscot.cli.main import main

main()
