#!/usr/bin/env python
from homestretch.cli import main

if __name__ == "__main__":
    main()
