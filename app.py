"""Covariate Shift Lab. Start it with ``streamlit run app.py``."""

import streamlit as st

from lecture_core.shell import server
from lecture_core.shell.navigation import run_current_page


def main() -> None:
    run_current_page()


# As an App, a deep link to a cold server goes through main() instead of straight to pages/.
app = st.App(main, lifespan=server.lifespan, routes=server.routes(), middleware=server.MIDDLEWARE)

# AppTest and hosts that run this file as a plain script come in here.
if __name__ == "__main__":
    main()
