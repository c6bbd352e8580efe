"""What a lesson is made of, with no trace of Streamlit.

link → frozen ``Settings`` → experiment → frozen result → ``Display`` → frame
"""
