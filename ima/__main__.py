from ima.cli import main

main()
