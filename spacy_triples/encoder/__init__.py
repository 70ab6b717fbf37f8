"""The model behind the `transformer` component, and the only user of its private parts."""
