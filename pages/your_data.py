from lecture_core.ui.your_data.page import show_your_data

show_your_data()
