from kibitz.cli.start import main

main()
