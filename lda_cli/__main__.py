from lda_cli.cli.main import main

main()
