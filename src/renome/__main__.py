from renome.cli import main

main()
