"""What leaves a store: linked data, its VoID description, and exports."""
